-- What the sources left out, and the records whose keys lead nowhere. A source that is no longer in the
-- settings has nothing to put right, and its rejects may name people who are no longer published.
CREATE TABLE catalogue_rejects AS
FROM (
    SELECT source, origin, field, value, reason FROM all_rejects
    UNION ALL
    -- A record with no origin was kept from an earlier read, so no row of today's files is at fault.
    SELECT DISTINCT source, origin, field, key, 'there is no such ' || kind
    FROM mentions SEMI JOIN (FROM resolved WHERE id IS NULL) USING (kind, source, key) WHERE origin IS NOT NULL
    UNION ALL
    SELECT source, coalesce("row", source), 'sku', sku, 'no single garment has this SKU'
    FROM bought WHERE garment_id IS NULL
) ANTI JOIN (FROM sources WHERE NOT configured) USING (source);

-- Unknown keys are found only here, after the run was logged, so its count of rejects is corrected here.
CREATE TABLE crawl_runs AS
SELECT all_runs.* REPLACE (
    if(status = 'accepted' AND started_at = max(started_at) OVER (PARTITION BY source), coalesce(total, rejects), rejects)
    AS rejects
)
FROM all_runs LEFT JOIN (SELECT source, count(*) AS total FROM catalogue_rejects GROUP BY ALL) USING (source);
