WITH offered AS (FROM dressform_womenswear() WHERE is_served AND active AND in_stock IS NOT FALSE)
SELECT
    (SELECT count(*) FROM offered) AS garments,
    (SELECT count(DISTINCT style_id) FROM offered) AS styles,
    (SELECT count(*) FROM bodies) AS bodies,
    (SELECT count(*) FROM wears) AS wears,
    (SELECT count(*) FROM purchases) AS purchases,
    (SELECT count(*) FROM images) AS photos,
    (SELECT count(*) FROM images WHERE NOT is_canonical) AS duplicates,
    (SELECT count(*) FROM rejects) AS rejects,
    (SELECT count(*) FROM sources) AS sources,
    (SELECT count(*) FROM sources WHERE synthetic) AS synthetic_sources,
    (SELECT strftime(max(finished_at), '%-d %B %Y, %H:%M UTC') FROM crawl_runs) AS last_read
