! A NEW array passes values between two inner loops when the loop that names it stays serial.
program new_around_serial_loop
  implicit none
  integer, parameter :: n = 9
  integer :: a(n,n), b(n,n), t(n), i, j
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: a, b
  forall (i = 1:n, j = 1:n) a(i,j) = i + 10*j
  b = 0
!HPF$ INDEPENDENT, NEW(t, i)
  do j = 1, n
    do i = 1, n
      t(i) = 2*a(i,j)
    end do
    if (j == 4) print *, 'halfway'
    do i = 2, n - 1
      b(i,j) = t(i-1) + t(i+1)
    end do
  end do
  print *, sum(b), b(2,1), b(n-1,n)
end program
