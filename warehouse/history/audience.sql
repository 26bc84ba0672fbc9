-- Takes men and children out of the merged history: their wears and photos here, and by way of
-- `excluded_people`, every other record of theirs. Their garments stay.

CREATE TABLE audiences AS
SELECT key AS garment, page, coalesce(audience, if(category IN ('dress', 'skirt'), 'women', 'unknown')) AS audience
FROM garments QUALIFY row_number() OVER (PARTITION BY key ORDER BY valid_from DESC) = 1;

CREATE TABLE not_for_women AS FROM audiences WHERE audience IN ('men', 'children');

-- A woman may model a man's shirt, and a man may model a shirt whose audience is not stated.
CREATE TABLE excluded_people AS
SELECT person AS key
FROM (SELECT person, garment FROM wears UNION SELECT person, garment FROM photos WHERE person IS NOT NULL)
JOIN audiences USING (garment)
ANTI JOIN purchases USING (person)
GROUP BY person
HAVING count_if(audience = 'women') < count_if(audience = 'children')
    OR (count_if(audience = 'women') = 0 AND count_if(audience = 'men') >= greatest(count_if(audience = 'unknown'), 1))
UNION
SELECT key FROM people WHERE age < 18;

INSERT INTO rejects BY NAME
SELECT DISTINCT coalesce("row", page, garment) AS origin, 'audience' AS field, audience AS value,
    'the garment is not for women, so its wearer is left out' AS reason
FROM new_wears JOIN not_for_women USING (garment)
UNION ALL
SELECT (SELECT source FROM this_run), 'age', NULL, 'somebody under 18 is left out' FROM new_people WHERE age < 18;

DELETE FROM wears WHERE garment IN (SELECT garment FROM not_for_women);
-- Any photo of a child's garment may show a child.
DELETE FROM photos USING not_for_women
WHERE photos.garment = not_for_women.garment AND (person IS NOT NULL OR audience = 'children');
