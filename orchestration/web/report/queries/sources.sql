-- Each source with its latest reads, oldest first. Sources whose last read failed or was refused come first.
WITH reads AS (
    SELECT source, status, left(message, 400) AS message, pages, bytes, new, changed, gone, errors, garments,
        started_at, strftime(started_at, '%Y-%m-%d %H:%M') AS started
    FROM crawl_runs
    QUALIFY row_number() OVER (PARTITION BY source ORDER BY started_at DESC) <= 20
), history AS (
    SELECT source, list({
        'started': started, 'status': status, 'message': message, 'pages': pages, 'bytes': bytes, 'new': new,
        'changed': changed, 'gone': gone, 'errors': errors, 'garments': garments
    } ORDER BY started_at) AS reads
    FROM reads GROUP BY source
), accepted AS (
    SELECT source, strftime(max(started_at), '%Y-%m-%d %H:%M') AS last_accepted
    FROM crawl_runs WHERE status = 'accepted' GROUP BY source
)
FROM sources LEFT JOIN history USING (source) LEFT JOIN accepted USING (source)
ORDER BY configured DESC, reads[-1].status = 'accepted', source
LIMIT 50
