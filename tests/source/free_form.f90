! Continuations, semicolons, and names that look like keywords.
module procedures
  integer :: only = 1, operator(2) = (/ 2, 3 /)
end module procedures

program free
  use procedures, only: operator, real => only
  integer :: if, then, do(2), data, function_count, type; character(20) :: s
  if = 1; then = 2; do = [3, 4]; data = 5; function_count = 6; type = 7
  if (if == 1) then
    if (then == 2) then = do(2)
  else if (then > 2) then
    stop 1
  endif
  s = 'ab&
    ! a comment between the lines
    &cd ! &' // & ! a comment after the ampersand

    "e""f"
  pri&
  &nt *, if, then, do(::2), data, function_count, type, operator, real, s
  end: do while (if < 3); if = if + 1; end do end
10 print 20, if, (/ (data / 2, data = 2, 6, 2) /); 20 format (4i3)
end
