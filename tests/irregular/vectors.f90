! Executors with enough arithmetic run in vectors: gathers, conditions, structures, accumulations
! that meet in one element, and neighbours of an array whose ghosts are packed.
! PROCS: 1 2 5
! TOLERANCE: 1e-11
! FLAGS: -O1 -Werror=replicated
! DUMP c: rt_vf64 gathered
! DUMP c: rt_is_own(
program vectors
  implicit none
  type pair
    real(8) :: a, b
  end type pair
  type node
    type(pair) :: at
    real(8) :: force, padding(60)
    integer :: link
  end type node
  integer, parameter :: n = 20011, cells = 13
  type(node), allocatable :: nodes(:)
  type(pair) :: d
  real(8) :: x(n), y(n), grid(0:cells-1), top(0:cells-1), f, total
  integer :: i, k, m, wide
!HPF$ DISTRIBUTE (BLOCK) :: nodes, x, y, grid, top

  allocate (nodes(n))
  do i = 1, n
    nodes(i)%at = pair(mod(i, 7), mod(i, 11))
    nodes(i)%force = 0
    nodes(i)%link = merge(1 + mod(4099*i, n), 0, mod(i, 9) == 0)
    x(i) = 0.37d0*mod(i*7, 101) - 11
  end do
!HPF$ INDEPENDENT, NEW(d, f)
  do i = 3, n - 1
    d = pair(nodes(i-2)%at%a - nodes(i)%at%a, nodes(i+1)%at%b - nodes(i)%at%b)
    d = pair(d%b, d%a)
    f = d%a/sqrt(1 + d%a**2 + d%b**2) + d%b/sqrt(2 + d%a**2)
    if (nodes(i)%link > 0) f = f + nodes(nodes(i)%link)%at%b/(3 + f**2)
    nodes(i)%force = f
  end do
  print *, sum(nodes%force*x), nodes(3)%force, nodes(n-1)%force

  wide = cells - command_argument_count()
  grid = 0
  top = -1
  total = 0
  do i = 1, n
    k = modulo(floor(x(i)), wide)
    f = (x(i) - floor(x(i)))/(1 + abs(x(i)))
    grid(k) = grid(k) + f
    m = abs(mod(k - 9, wide))
    k = mod(k + 1, wide)
    if (f > 0.05d0) then
      grid(k) = grid(k) - sqrt(f)
      f = 2*f
    else
      top(m) = max(top(m), f/3)
    end if
    total = total + f
    f = 0
  end do
  print *, grid, top, total
  do i = 1, n
    k = modulo(nint(x(i)), wide)
    y(i) = exp(-abs(grid(k))/n)/(1 + top(mod(k + 3, wide))**2)
    if (k > 4) y(i) = y(i) + sin(x(i))
  end do
  print *, sum(y*x), y(n)

  ! A NEW structure with a member from before the loop.
  d%b = 3
!HPF$ INDEPENDENT, NEW(d)
  do i = 1, n
    d%a = sqrt(12 + x(1 + mod(7*i, n)))
    y(i) = sin(d%a)/d%a + cos(x(i)) + d%b
  end do
  print *, sum(y)
end program vectors
