! Trip counts and final values of DO loops, and integer and complex arithmetic.
program loops
  implicit none
  integer :: i, n, step, count
  integer(1) :: small
  integer(8) :: wide
  complex(8) :: z
  real(8) :: x

  n = 3
  do i = 1, n
     n = n + 1
  end do
  print *, i, n
  do i = 5, 1
  end do
  print *, i
  do step = -3, 3, 2
     count = 0
     do i = 0, 10*step, step
        count = count + 1
     end do
     print *, i, count
  end do
  i = 2
  do i = i + 1, 4*i
     count = count + i
  end do
  print *, i, count
  count = 0
  do i = -huge(i), huge(i), 1000000000
     count = count + 1
  end do
  do small = 100, 120, 9
     count = count + small
  end do
  do wide = 2_8**40, 2_8**40 + 2
     count = count + 1
  end do
  print *, count, small, wide
  call with_dummy(i, n)
  print *, i, n

  x = 1.1d0
  z = (1.5d0, -0.5d0)
  do i = -3, 3
     print '(3i12,3es23.14)', 2**i, (-1)**i, 3_8**(5*i + 5), x**i, z**i
  end do
  print '(8es23.14)', x**2, x**7, z/(z + 1), z**z, abs(z), aimag(conjg(z)*z + z)
  print *, -7/2, mod(-n, 4), modulo(-n, 4), 1 - (2 - n), -(-n), 2*(n/4)
contains
  subroutine with_dummy(k, total)
    integer :: k, total
    do k = 7, 1, -1
       total = total + k
    end do
  end subroutine
end program
