-- A customer has no row in `aliases`, unless the user has joined her to somebody.
SELECT people.*, coalesce(body_id, 'b_' || alias) AS body_id, coalesce(round, 0) AS round
FROM people LEFT JOIN aliases USING (alias)
