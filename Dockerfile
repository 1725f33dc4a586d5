FROM python:3.11-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt

COPY app.py .
COPY apps_script apps_script
COPY sheets_adapter sheets_adapter
COPY som_core som_core
COPY som_sheets som_sheets
RUN python -m compileall -q .

USER 65534
ENV PORT=8080
# With a malloc arena for each of 16 threads, freed memory is seldom used again.
ENV MALLOC_ARENA_MAX=2
CMD ["gunicorn", "-c", "python:som_sheets.service.gunicorn_settings", "app:app"]
