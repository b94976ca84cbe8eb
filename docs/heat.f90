! A plate that is warmed by a lamp and held cold at its edges. tutorial.md makes it parallel.
! Usage: heat [POINTS [STEPS]]
program heat
  implicit none
  integer :: n, steps, step, i, j
  real(8), allocatable :: u(:,:), next(:,:)
  real(8) :: h, x, y
  real(8), external :: mean

  n = argument(1, 200)
  steps = argument(2, 40)
  h = 1.0d0 / (n - 1)
  allocate(u(n,n), next(n,n))
  u = 0
  next = 0

  do step = 1, steps
    y = 0
    do j = 2, n - 1
      y = y + h
      do i = 2, n - 1
        x = (i - 1) * h
        next(i,j) = 0.2d0 * (u(i,j) + u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1)) &
                  + x * (1 - x) * y * (1 - y)
      end do
    end do
    u = next
    if (mod(step, steps / 2) == 0) print '(a,i5,a,f12.6)', 'step', step, '  mean', mean(u, n * n)
  end do

contains

  integer function argument(position, default)
    integer, intent(in) :: position, default
    character(16) :: text

    call get_command_argument(position, text)
    argument = default
    if (text /= '') read (text, *) argument
  end function argument

end program heat

real(8) function mean(a, count)
  implicit none
  integer, intent(in) :: count
  real(8), intent(in) :: a(count)

  mean = sum(a) / size(a)
end function mean
