-- The codes of each own scale from small to large, with the mean position of the people whom each fitted.
WITH uses AS (
    SELECT garment_id, size, NULL AS body_id FROM listed
    UNION ALL
    SELECT garment_id, size, if(needs = 'this', body_id, NULL) FROM taken
),
wearers AS (
    SELECT DISTINCT scale, kind, rank, body_id, position
    FROM uses
    JOIN systems USING (garment_id)
    JOIN labels ON labels.size = uses.size AND labels.size_system = systems.size_system
    LEFT JOIN people USING (body_id)
    WHERE kind LIKE 'own %' AND rank IS NOT NULL
)
SELECT dense_rank() OVER (ORDER BY scale, kind) AS scale_number, scale, kind, rank,
    count(position) AS people, round(avg(position), 6) AS mean_position
FROM wearers
GROUP BY scale, kind, rank
QUALIFY sum(people) OVER (PARTITION BY scale, kind) > 0
ORDER BY scale_number, rank
