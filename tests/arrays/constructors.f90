! Array and structure constructors, and reallocation on assignment.
program constructors
  implicit none
  type bag
     integer :: fixed(2,2) = 5
     integer, allocatable :: items(:)
     integer, pointer :: p => null()
  end type bag
  integer, allocatable :: a(:), b(:), m(:,:)
  integer, target :: t
  integer :: i, j, n, calls
  character(3), allocatable :: s(:)
  character(:), allocatable :: names(:)
  type(bag) :: x, y(2)

  n = 3
  i = 42
  print *, [(i, i = n, 1, -1), 0, ((i*j, j = 1, i), i = 1, n)], i
  print *, [integer ::], size([(i, i = 1, -n)]), [[1, 2], [(-i, [i, i], i = 1, 2)]], [real :: n, 2]
  calls = 0
  print *, [(next(), i = 1, n), next()], [(counted(i), i = 1, n)]
  print *, calls

  a = [1, 2, 3]
  a = [a, 4, a(1:2)]
  a = a(2:)
  print *, a, lbound(a)
  allocate (b(-1:1))
  b = 7
  a = b
  print *, a, lbound(a)
  a = a + [1, 2, 3]
  a = [9, 8, 7]
  print *, a, lbound(a)
  a = pack(a, a > 7)
  b = (a)
  print *, a, lbound(a), lbound(b)
  m = spread(a, 1, n)
  m = transpose(m)
  print *, m, shape(m), [m, m(1,:)]
  m = matmul(m, transpose(m))
  print *, m, shape(m)
  a = [integer ::]
  a = counted(size(a) + 2)
  print *, a
  s = [character(2) :: 'a', 'bcd']
  s = [s, 'xyz']
  print *, s, [(s(i)(1:n-1), i = 1, 3)], len([s(1)(:n-1), s(2)(2:n)])

  names = s
  print *, len(names), names

  t = 6
  x = bag(m, a, t)
  y = [x, bag(items=[1, 2, 3]*n)]
  x%items = [x%items, 0]
  y = y(2:1:-1)
  print *, x%fixed, x%items, x%p, y(1)%fixed, y(1)%items, y(2)%items, associated(y(1)%p)
  x = bag(0, null())
  print *, allocated(x%items), x%fixed
contains
  integer function next()
    calls = calls + 1
    next = calls
  end function next

  function counted(n)
    integer, intent(in) :: n
    integer, allocatable :: counted(:)
    calls = calls + 1
    allocate (counted(n))
    counted = calls
  end function counted
end program constructors
