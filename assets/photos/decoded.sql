-- Every file, with its size if it is a photo, and else the reason why not.
SELECT photo_files.*, width, height, upper(problem[1]) || problem[2:] || '.' AS reason
FROM photo_files JOIN signatures USING (sha256)
