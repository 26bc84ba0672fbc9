-- Blanks the reject's own value, quoted text such as 'Ava', and numbers such as 17.5.
SELECT source, regexp_replace(
    if(length(value) > 3, replace(reason, value, '…'), reason), '(^|\B)(''.*''|".*")|\d([\d.,]*\d)?', '…', 'g'
) AS reason, count(*) AS count
FROM rejects GROUP BY ALL ORDER BY count DESC, source, reason
