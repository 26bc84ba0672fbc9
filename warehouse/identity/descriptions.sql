-- The same hash as `alias_of`, for every description at once.
SELECT * REPLACE (coalesce(is_customer, false) AS is_customer), left(sha256(source || '/' || key), 16) AS alias
FROM people
