FROM python:3.13-slim

# Without this font, Chinese in a downloaded PNG would show as boxes.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fontconfig fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir /src && useradd --create-home --uid 10001 lab

USER 10001
WORKDIR /home/lab
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s CMD ["python", "-c", \
    "import os, urllib.request as web; base = os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'); web.build_opener(web.ProxyHandler({})).open('/'.join(filter(None, ['http://127.0.0.1:8501', base, '_stcore/health'])))"]
ENV STREAMLIT_SERVER_HEADLESS=true
CMD ["gbdt-lab", "--host", "0.0.0.0", "--port", "8501"]
