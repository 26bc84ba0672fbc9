SELECT sha256, category, status, landmarks, mask
FROM (SELECT DISTINCT sha256, category FROM outfits) JOIN poses USING (sha256)
ORDER BY sha256, category
