! Modules, generics, defined operations, and keyword and optional arguments.
! WITH: with/precision.f90 with/vectors.f90
program generics
  use precision
  use vectors, grown => scaled
  implicit none
  type(vector) :: a, b(3)
  real(dp) :: scaled
  print *, a
  a = vector(3.0_dp, 4.0_dp)
  b = [1, 2, 3]
  b = b + a
  scaled = abs(a) + abs(-1.0_dp)
  print *, b, scaled, a .dot. b(2), a == b(1), vector(2) .eq. vector(2.0_dp, 2.0_dp)
  print *, grown(a), grown(a, plus=1.0_dp), grown(by=2.0_dp, v=a), factorial(5)
  call values_are_copies(scaled, scaled + 0, (scaled))
contains
  recursive integer function factorial(n) result(f)
    integer, intent(in) :: n
    f = 1
    if (n > 1) f = n * factorial(n - 1)
  end function

  subroutine values_are_copies(x, y, z)
    real(dp) :: x, y, z
    x = 0
    print *, y, z
  end subroutine
end program
