# From the project's folder: docker build --file docker/Dockerfile --tag thumbwise .
FROM python:3.13-slim

ENV PATH=/opt/thumbwise/bin:$PATH \
    MPLCONFIGDIR=/home/thumbwise/matplotlib \
    PIP_NO_CACHE_DIR=1 \
    HOST=0.0.0.0 \
    PORT=3000

WORKDIR /usr/src/thumbwise
COPY requirements.txt ./
RUN python -m venv /opt/thumbwise && /opt/thumbwise/bin/pip install --requirement requirements.txt
COPY pyproject.toml README.md ./
COPY bot bot
RUN pip install --no-deps .

RUN useradd --create-home --uid 10001 thumbwise
USER 10001
WORKDIR /home/thumbwise
# Builds the font cache now, so that no start has to.
RUN python -c "import matplotlib.font_manager"

EXPOSE 3000
# `run` and `web` serve /healthz, in Socket Mode too. `worker` serves nothing: give it --no-healthcheck.
HEALTHCHECK --interval=30s --timeout=15s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]

CMD ["thumbwise", "run"]
