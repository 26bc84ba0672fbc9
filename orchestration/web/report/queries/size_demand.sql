-- Each category's most needed sizes, from small to large.
SELECT category, left(size, 20) AS size, customer_share, stock_share, shortfall
FROM size_demand JOIN categories USING (category)
QUALIFY row_number() OVER (PARTITION BY category ORDER BY customer_share DESC, size) <= 14
ORDER BY categories.position, size_demand.position
