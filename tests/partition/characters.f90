! Loops over distributed arrays of characters.
! PROCS: 1 3 4
! FLAGS: -Werror=replicated
program characters
  implicit none
  integer, parameter :: n = 14
  character(3) :: word(n, 5), other(n, 5)
  character :: mark(0:n)
  integer :: code(n, 5), i, j
!HPF$ DISTRIBUTE (BLOCK, BLOCK) :: word, other, code
!HPF$ DISTRIBUTE mark(CYCLIC(2))
  forall (i = 0:n) mark(i) = achar(iachar('a') + mod(5 * i, 26))
  do j = 1, 5
    do i = 1, n
      word(i, j) = mark(i) // mark(n - i) // achar(48 + j)
    end do
  end do
  other = cshift(word, 1, 1)
  other(2:, :4)(2:2) = word(:n - 1, 2:)(1:1)
  where (word > 'm') word = '-'
  do i = 1, n
    mark(i) = max(mark(i), mark(i - 1))
  end do
  code = index(other, 'f') + len_trim(word)
  print '(14a4)', word, other, mark
  print '(14i3)', code, count(word == '-')
end program
