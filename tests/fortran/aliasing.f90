! Old programs alias their arguments and pass one type for another. Both work.
! OUTPUT:   1  2  3  4  5  6
! OUTPUT:   7  8
! OUTPUT: 3F800000 3F800001
! OUTPUT:   3.0  4.0
program aliasing
  integer :: a(6), b(2)
  real :: work(2)
  common /shared/ b

  a = 1
  call ramp(a, a, 6)
  print '(6i3)', a
  call through_common(b)
  print '(2i3)', b
  work(1) = 1
  call next_bits(work)
  print '(z8,1x,z8)', work
  call as_complex(work)
  print '(2f5.1)', work
end program

subroutine ramp(to, from, n)
  integer :: to(n), from(n)
  do i = 2, n
     to(i) = from(i - 1) + 1
  end do
end subroutine

subroutine through_common(c)
  integer :: c(2)
  c(1) = 0
  call set_first
  c(2) = c(1) + 1
end subroutine

subroutine set_first
  integer :: b(2)
  common /shared/ b
  b(1) = 7
end subroutine

subroutine next_bits(bits)
  integer :: bits(2)
  bits(2) = bits(1) + 1
end subroutine

subroutine as_complex(z)
  complex :: z
  z = (3, 4)
end subroutine
