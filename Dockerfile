FROM python:3.13-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --uid 10001 --create-home collarette \
    && install -d -o collarette -g collarette -m 700 /data

USER 10001
WORKDIR /home/collarette
# The package's folder is not this user's to write, so compiled kernels go in the volume.
ENV COLLARETTE_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 8000

ENTRYPOINT ["collarette"]
CMD ["serve", "--host", "0.0.0.0"]
