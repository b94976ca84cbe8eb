! The 2D Ising model by checkerboard Metropolis updates, with a random stream at each site.
! Communication: periodic neighbours of an integer lattice, and sums after each sweep.
! large: yes
program ising
  implicit none
  integer, parameter :: i8 = selected_int_kind(18)
  integer, allocatable :: spin(:,:)
  integer(i8), allocatable :: seed(:,:)
!HPF$ DISTRIBUTE spin(*,BLOCK)
!HPF$ ALIGN seed WITH spin
  double precision :: accept(-4:4)
  integer :: n, sweeps, sweep, colour, i, j, left, right, down, up, field, flips
  integer(i8) :: magnetisation
  character(len=8) :: arg

  call get_command_argument(1, arg)
  n = merge(1024, 18, arg == 'large')
  sweeps = merge(200, 10, arg == 'large')
  allocate(spin(n,n), seed(n,n))
  do i = -4, 4
    accept(i) = min(1.d0, exp(-2*0.42d0*i))
  end do
  spin = 1
  forall (i = 1:n, j = 1:n) seed(i,j) = 1 + mod((i + n*int(j, i8))**2*7919, 2147483646_i8)
  flips = 0
  magnetisation = 0
  do sweep = 1, sweeps
    do colour = 0, 1
!HPF$ INDEPENDENT, NEW(i, left, right, down, up, field), REDUCTION(flips)
      do j = 1, n
        down = j - 1
        if (j == 1) down = n
        up = j + 1
        if (j == n) up = 1
        do i = 1 + mod(j + colour, 2), n, 2
          left = i - 1
          if (i == 1) left = n
          right = i + 1
          if (i == n) right = 1
          field = spin(left,j) + spin(right,j) + spin(i,down) + spin(i,up)
          seed(i,j) = mod(48271*seed(i,j), 2147483647_i8)
          if (seed(i,j) < 2147483647*accept(field*spin(i,j))) then
            spin(i,j) = -spin(i,j)
            flips = flips + 1
          end if
        end do
      end do
    end do
    magnetisation = magnetisation + sum(spin)
  end do
  print '(a, i12)', 'flips', flips
  print '(a, i12)', 'magnetisation', magnetisation
  print '(a, i12)', 'bonds', sum(spin*(cshift(spin, 1, 1) + cshift(spin, 1, 2)))
end program
