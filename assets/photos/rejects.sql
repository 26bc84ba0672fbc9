SELECT
    source,
    origin,
    'category' AS field,
    category AS value,
    CASE status
        WHEN 'no_person' THEN 'The outfit photo shows nobody.'
        WHEN 'several_people' THEN 'The outfit photo shows several people, so its wearer is unknown.'
        WHEN 'cut_off' THEN 'The garment lies outside the outfit photo.'
        WHEN 'swimwear_or_underwear' THEN 'The outfit photo seems to show swimwear or underwear.'
        WHEN 'other_category' THEN 'The outfit photo does not seem to show this category.'
        WHEN 'no_garment' THEN 'Too little of the garment can be seen in the outfit photo.'
        WHEN 'unsupported_category' THEN 'The style map does not cover this category.'
    END AS reason
FROM outfits JOIN regions USING (sha256, category)
WHERE status <> 'ok'
