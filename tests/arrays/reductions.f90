! Reductions with DIM, MASK and BACK, of empty arrays, and of NaNs and infinities.
program reductions
  implicit none
  integer :: a(0:3,2:4,2), i, d
  real :: x(5), zero, nan, inf
  complex :: z(2)
  character(3) :: s(4)

  a = reshape([(mod(7*i, 10) - 3, i = 1, 24)], shape(a))
  print *, sum(a), product(a(:,2,1)), maxval(a), minval(a, a > 0), count(a > 0, kind=8)
  print *, iall(a, a > 3), iany(a(:,3,2)), iparity(a), parity(a > 0), any(a > 6), all(a > -4)
  print *, maxloc(a), minloc(a, a > 0), maxloc(a, back=.true.), findloc(a, 2), findloc(a, 99)
  do d = 1, 3
     print *, sum(a, d), maxval(a, d, a < 4), count(a > 0, d), any(a > 5, d)
     print *, minloc(a, d), maxloc(a, d, a < 0, back=d == 2), findloc(a, 1, d)
  end do
  print *, sum(sum(a, 1), 2), maxval(minval(a(3:0:-2,:,:), 3), 1), maxloc(a(:,3,1), 1)
  d = -1
  print *, sum(a(:d,:,:)), maxval(a(:d,:,:)), minval(a(:d,:,:), 1), maxloc(a(:d,:,:))
  print *, sum(a, d > 0), maxloc(a, d > 0)
  call optional_mask(a(:,2,1))
  call optional_mask(a(:,2,1), a(:,2,1) > 0)

  zero = 0
  nan = zero/zero
  inf = 1/zero
  x = [nan, 2.0, nan, -1.0, 2.0]
  print *, maxval(x), minval(x), maxval(abs(x)), maxloc(x), minloc(x), maxval(x, x /= x)
  x = nan
  print *, maxval(x), minval(x), maxval(abs(x)), maxloc(x), minloc(x(2:))
  x = -inf
  print *, maxval(x), maxloc(x), maxval(x(:d)), minval(x, x > 0), maxval(abs(x(:d)))
  x = [3, 4, 0, 0, 0]
  print *, norm2(x), norm2(x*2.0**100)/2.0**100, dot_product(x, a(0,2,1) + [1, 2, 3, 4, 5])

  z = [(1, 2), (3, -1)]
  print *, dot_product(z, z(2:1:-1)), sum(z), product(z), dot_product(x > 3, x > 0)
  s = ['pq ', 'abc', 'zz ', 'abc']
  print *, maxval(s), minval(s), maxloc(s), minloc(s), findloc(s, 'abc', back=.true.)
contains
  subroutine optional_mask(v, mask)
    integer, intent(in) :: v(:)
    logical, intent(in), optional :: mask(:)
    print *, sum(v, mask=mask), minloc(v, mask=mask)
    if (present(mask)) print *, count(mask)
  end subroutine optional_mask
end program reductions
