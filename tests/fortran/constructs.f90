! SELECT CASE, named constructs, BLOCK, ASSOCIATE, DO CONCURRENT and ALLOCATE's options.
program constructs
  implicit none
  integer :: i, j, n, status, a(4, 3)
  integer, allocatable :: u(:), v(:), w(:, :)
  character(60) :: message
  complex :: z

  do i = -1, 7, 2
    select case (i + 1)
    case default
      print *, 'other'
    case (:0)
      print *, 'low'
    case (2, 5:6)
      print *, 'listed'
    end select
  end do
  select case (trim('beta  '))
  case ('a':'b')
    print *, 'early'
  case ('beta')
    print *, 'beta'
  end select

  rows: do i = 1, 4
    j = 0
    do while (j < 3)
      j = j + 1
      a(i, j) = 10 * i + j
      if (j == 3) cycle rows
    end do
    stop 1
  end do rows

  i = 99
  do concurrent (i = 1:4, j = 1:3, i /= j)
    a(i, j) = -a(i, j)
  end do
  print *, i, a

  n = 3
  search: block
    integer :: squares(n), i
    n = 0
    squares = [(i * i, i = 1, size(squares))]
    print *, squares
    if (n == 0) exit search
    stop 2
  end block search

  j = 2
  associate (cell => a(j, j), row => a(j, 2:), total => sum(a), twice => 2 * a(:, 1), whole => a)
    j = 1
    cell = 0
    row(2) = 5
    print *, total, twice(2:), lbound(row), row(2:1:-1), row([1, 1]), whole(2, :)
  end associate

  z%re = 1
  z%im = z%re + 1
  print *, z

  allocate (u(0:2), source=[7, 8, 9])
  allocate (v, source=u)
  allocate (w, mold=a)
  print *, lbound(v), v, shape(w)
  message = ''
  allocate (u(5), stat=status, errmsg=message)
  print *, status /= 0, message /= ''
  deallocate (u, v, stat=status)
  print *, status, allocated(u), allocated(v)
end program
