program errors
  use hpf_library
  real :: a(4), b(2,2)
  integer :: i(4)
  logical :: l(3)
  ! ERROR: the argument 'array' of 'iany_prefix' cannot be
  a = iany_prefix(a)
  ! ERROR: the shapes differ
  a = sum_prefix(a, segment=l)
  ! ERROR: 'copy_suffix' has no argument 'exclusive'
  a = copy_suffix(a, exclusive=.true.)
  ! ERROR: the argument 'indx2' of 'sum_scatter' is missing
  b = sum_scatter(a, b, i)
  ! ERROR: the argument 'base' of 'sum_scatter' must have the type of the first
  i = sum_scatter(a, i, i)
  ! ERROR: is not a dimension of the array
  i = grade_up(a, 2)
  ! ERROR: takes an order that names each dimension once
  b = transpose(b, [1, 1])
end program
