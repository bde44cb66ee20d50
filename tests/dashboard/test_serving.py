"""Starting and stopping the server."""

import inspect
import signal
import socket
import subprocess

import psutil
import pytest
from streamlit import net_util
from streamlit.web.server import server_util

from colexis import InputError, Project


def test_a_missing_project_and_a_busy_port_are_refused_before_anything_starts(project, tmp_path):
    with pytest.raises(InputError, match="There is no project"):
        Project(tmp_path / "none").dashboard()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        with pytest.raises(InputError, match=f"Port {port} of 127.0.0.1 cannot be used"):
            project.dashboard(port)


def test_server_listens_only_on_loopback(server):
    [child] = psutil.Process(server.pid).children()
    listening = [c.laddr.ip for c in child.net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]


def test_streamlit_still_uses_the_patched_external_ip_lookup():
    # `main` replaces this attribute. If Streamlit moved it, the patch would silently do nothing.
    assert callable(net_util.get_external_ip)
    assert "net_util.get_external_ip" in inspect.getsource(server_util)


def test_an_upload_over_the_limit_is_refused(tab, tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(51 << 20)
    tab.navigate("/data").expect_text("Your wordlist")
    tab.main.locator("input[type=file]").set_input_files(tmp_path / "large.csv")
    tab.main.get_by_text("50.0MB or smaller").first.wait_for(state="attached")


@pytest.mark.parametrize(("signal_number", "exit_code"), [(signal.SIGINT, 0), (signal.SIGKILL, -9)])
def test_server_exits_silently_with_its_parent(serve, project, signal_number, exit_code):
    with serve(project, stderr=subprocess.PIPE) as server:
        server.send_signal(signal_number)
        # The pipes close only when the child, which shares them, has ended too.
        assert server.communicate(timeout=60) == ("", "")
        assert server.returncode == exit_code
