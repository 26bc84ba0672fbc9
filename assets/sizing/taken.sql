-- The sizes that people took of women's garments, and what each says of her own size.
-- `fit` in a review is about the garment: she who calls it small has often sized up already, so her size
-- is about this one. A return for being too small, or a poor rating with that verdict, says that it is a larger one.
SELECT body_id, garment_id, size, 'this' AS needs, false AS is_purchase
FROM wears SEMI JOIN garments USING (garment_id)
WHERE size IS NOT NULL
UNION
SELECT body_id, garment_id, size,
    CASE
        WHEN return_reason = 'too_small' THEN 'larger'
        WHEN return_reason = 'too_large' THEN 'smaller'
        WHEN fit = 'small' THEN if(rating <= 2 OR returned, 'larger', 'about this')
        WHEN fit = 'large' THEN if(rating <= 2 OR returned, 'smaller', 'about this')
        WHEN fit = 'fit' OR NOT coalesce(returned, return_reason IS NOT NULL) THEN 'this'
        ELSE 'unknown'
    END,
    true
FROM purchases SEMI JOIN garments USING (garment_id)
WHERE size IS NOT NULL
ORDER BY ALL
