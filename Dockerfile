FROM python:3.14-slim

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir /source \
    && useradd --create-home colexis \
    && install -d -o colexis -g colexis /data

USER colexis
# The default project is ./colexis-project, relative to this directory.
WORKDIR /data
VOLUME /data
EXPOSE 8501
HEALTHCHECK --start-period=5m CMD ["python", "-c", \
    "from urllib.request import urlopen; urlopen('http://127.0.0.1:8501/_stcore/health', timeout=5)"]

ENTRYPOINT ["colexis"]
CMD ["demo", "--host", "0.0.0.0", "--port", "8501"]
