FROM python:3.12-slim
COPY . /src
RUN pip install --no-cache-dir '/src[postgres,chat,chess]' && rm -r /src
RUN useradd --uid 10001 --no-create-home pbem && install -d -o pbem -m 700 /data /backups
USER pbem
# `pbem setup` writes the settings under XDG_CONFIG_HOME, so one volume holds them and the store.
ENV PBEM_DATA_DIR=/data XDG_CONFIG_HOME=/data/config PBEM_BACKUP_DIR=/backups
VOLUME /data /backups
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/healthz', timeout=10)"]
ENTRYPOINT ["pbem"]
CMD ["serve", "--host", "0.0.0.0"]
