-- For each category, how many bodies find little in their size, and how many garments have no size advice.
WITH bodies_served AS (
    SELECT category, bool_or(body_id IS NOT NULL) AS of_customers,
        -- Less than a quarter of the garments whose sizes are known is too little to choose from.
        avg((4 * in_her_size < in_her_size + unavailable)::INTEGER) AS poorly_served,
        median(hips_cm) FILTER (4 * in_her_size < in_her_size + unavailable) AS their_hips_cm
    FROM body_coverage
    GROUP BY category
), offered AS (
    SELECT category, count(*) AS garments,
        count(*) FILTER (garment_id NOT IN (SELECT garment_id FROM served_sizes)) AS unsized
    FROM dressform_womenswear()
    WHERE is_served AND active AND in_stock IS NOT FALSE
    GROUP BY category
)
SELECT offered.*, bodies_served.* EXCLUDE (category)
FROM offered JOIN categories USING (category) LEFT JOIN bodies_served USING (category)
ORDER BY position
