! A byte-order mark, CRLF, comments in UTF-8 (é) and Latin-1 (�), no last newline.
print *, 1 + &
  2, "é"
end