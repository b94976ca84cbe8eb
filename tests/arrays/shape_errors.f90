! Arguments of an intrinsic that do not fit each other.
program shape_errors
  implicit none
  type pair
     integer :: a, b
  end type pair
  integer :: v(4), m(2,3)
  type(pair) :: p(2)

  ! ERROR: one for each line
  print *, cshift(m, m)
  ! ERROR: one for each line
  print *, cshift(m, [1, 2], 1)
  ! ERROR: one boundary
  print *, eoshift(m, 1, v, 2)
  ! ERROR: needs a boundary
  print *, eoshift(p, 1)
  ! ERROR: inner extents
  print *, matmul(m, m)
  ! ERROR: two numeric or two logical
  print *, dot_product(v, v > 0)
  ! ERROR: can be compared
  print *, findloc(v, 'a')
  ! ERROR: vector to fill
  print *, pack(v, v > 0, m)
  ! ERROR: takes a vector
  print *, unpack(m, v > 0, 0)
  ! ERROR: conforms with the mask
  print *, unpack(v, m > 0, v)
  ! ERROR: each dimension once
  print *, reshape(v, [2, 2], order=[1, 3])
  ! ERROR: too few elements
  print *, reshape(v, [2, 3])
  ! ERROR: negative extent
  print *, reshape(v, [2, -1])
end program shape_errors
