-- For each style, the share of its reviews that call it small minus the share that call it large.
-- Five imagined reviews of "fit" keep a single verdict from counting for much.
SELECT style_id, (count(*) FILTER (fit = 'small') - count(*) FILTER (fit = 'large')) / (count(fit) + 5) AS runs_small
FROM purchases JOIN garments USING (garment_id)
GROUP BY style_id
