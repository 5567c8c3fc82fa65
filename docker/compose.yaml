# Neo4j with a volume, and the command beside it. Set NEO4J_PASSWORD first; docs/database.md has more.
#   docker compose -f docker/compose.yaml up -d
#   docker compose -f docker/compose.yaml run --rm dendrograph ties examples/iris.csv
name: dendrograph

services:
  neo4j:
    image: neo4j:5.26-community
    ports: # The image listens everywhere, so its ports are published on loopback only.
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to eight or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    volumes:
      - data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://localhost:7474"]
      interval: 2s
      retries: 60

  dendrograph:
    profiles: [command]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      DENDROGRAPH_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - ${DENDROGRAPH_FILES:-..}:/files
      - compiled:/home/dendrograph

volumes:
  data:
  compiled:
