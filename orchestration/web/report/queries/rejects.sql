-- Reasons only: a reject's origin and value may name a person.
SELECT source, left(reason, 160) AS reason, count(*) AS count
FROM rejects
GROUP BY ALL
ORDER BY count DESC, source, reason
LIMIT 10
