! Distances that grow and shrink, within the shadows and past them, and quotients by a variable.
! PROCS: 1 2 3 5
! FLAGS: -Werror=replicated
program lags
  implicit none
  integer, parameter :: n = 12000
  integer :: a(n), b(n), i, lag, turn
  integer(1) :: small(n)
  integer(8) :: wide(n)
!HPF$ DISTRIBUTE (BLOCK) :: a, b, small, wide

  do i = 1, n
    a(i) = mod(i*i, 19) - 9
  end do
  do turn = 1, 40
    lag = mod(turn**2, 701) + 1
    b = 0
    b(1:n-lag) = a(1+lag:n)
    b(1+lag:n) = b(1+lag:n) - 2*a(1:n-lag)
    a = mod(a + b, 17)
    do i = 1, n
      b(i) = (huge(1) - i) / (lag - 350) + (i - huge(1)) / (a(i) + 17)
      small(i) = int(a(i), 1) / int(turn - 41, 1)
      wide(i) = (huge(1_8) - i) / (lag + 100000_8)
    end do
    print *, lag, sum(a(1:n-lag) * a(1+lag:n)), sum(int(b, 8)), count(small < 0), sum(wide)
  end do
end program
