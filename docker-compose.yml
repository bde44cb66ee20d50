# Neo4j and the dashboard, reachable from this machine only. See docs/guide/neo4j.md.
name: colexis

services:
  neo4j:
    image: neo4j:2026.10.2-community
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set it, in the shell or in .env, to 8 or more characters and no slash}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_db_memory_transaction_max: 1g
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      # Fleet discovery is on by default, and broadcasts the server's address.
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      start_period: 2m

  dashboard:
    build: .
    command: [demo, --store, neo4j, --host, 0.0.0.0, --port, "8501"]
    init: true
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    ports:
      - 127.0.0.1:8501:8501
    volumes:
      - project:/data
    depends_on:
      neo4j:
        condition: service_healthy

volumes:
  neo4j:
  project:
