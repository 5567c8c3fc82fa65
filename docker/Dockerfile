# The dendrograph command. Build from the project's root: docker build -f docker/Dockerfile .
FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /source/
COPY dendrograph /source/dendrograph
COPY cypher /source/cypher
COPY engine /source/engine
COPY loaders /source/loaders
RUN pip install --no-cache-dir /source && rm -rf /source && useradd --create-home dendrograph

USER dendrograph
ENV NUMBA_CACHE_DIR=/home/dendrograph/numba
WORKDIR /files
ENTRYPOINT ["dendrograph"]
CMD ["--help"]
