! The NAS benchmark MG: V-cycles for a periodic Poisson problem with twenty point charges.
! Usage: mg [CLASS], with CLASS one of S, W, A, B and C. A class also prints the time.
!
! A grid has n points along each axis, and a layer of periodic images around them.
module multigrid
  implicit none
  integer, parameter :: dp = kind(1.d0)
  real(dp) :: smoother(0:2)   ! the weights of the centre, the faces and the edges
contains
  subroutine wrap(u, n)
    integer, intent(in) :: n
    real(dp), intent(inout) :: u(0:n+1,0:n+1,0:n+1)

    u(0,:,:) = u(n,:,:)
    u(n+1,:,:) = u(1,:,:)
    u(:,0,:) = u(:,n,:)
    u(:,n+1,:) = u(:,1,:)
    u(:,:,0) = u(:,:,n)
    u(:,:,n+1) = u(:,:,1)
  end subroutine wrap

  ! Along one line, the sums of the four lines beside it and of the four at its corners.
  pure subroutine sum_around(u, n, j, k, sides, corners)
    integer, intent(in) :: n, j, k
    real(dp), intent(in) :: u(0:n+1,0:n+1,0:n+1)
    real(dp), intent(out) :: sides(0:n+1), corners(0:n+1)

    sides = u(:,j-1,k) + u(:,j+1,k) + u(:,j,k-1) + u(:,j,k+1)
    corners = u(:,j-1,k-1) + u(:,j+1,k-1) + u(:,j-1,k+1) + u(:,j+1,k+1)
  end subroutine sum_around

  ! r = v - A u
  subroutine residual(u, v, r, n)
    integer, intent(in) :: n
    real(dp), intent(in), dimension(0:n+1,0:n+1,0:n+1) :: u, v
    real(dp), intent(out) :: r(0:n+1,0:n+1,0:n+1)
    real(dp) :: sides(0:n+1), corners(0:n+1)
    integer :: i, j, k

    do k = 1, n
      do j = 1, n
        call sum_around(u, n, j, k, sides, corners)
        do i = 1, n
          r(i,j,k) = v(i,j,k) + (8.0_dp/3) * u(i,j,k) &
               - (1.0_dp/6) * (corners(i) + sides(i-1) + sides(i+1)) &
               - (1.0_dp/12) * (corners(i-1) + corners(i+1))
        end do
      end do
    end do
    call wrap(r, n)
  end subroutine residual

  ! u = u + S r
  subroutine smooth(r, u, n)
    integer, intent(in) :: n
    real(dp), intent(in) :: r(0:n+1,0:n+1,0:n+1)
    real(dp), intent(inout) :: u(0:n+1,0:n+1,0:n+1)
    real(dp) :: sides(0:n+1), corners(0:n+1)
    integer :: i, j, k

    do k = 1, n
      do j = 1, n
        call sum_around(r, n, j, k, sides, corners)
        do i = 1, n
          u(i,j,k) = u(i,j,k) + smoother(0) * r(i,j,k) &
               + smoother(1) * (r(i-1,j,k) + r(i+1,j,k) + sides(i)) &
               + smoother(2) * (corners(i) + sides(i-1) + sides(i+1))
        end do
      end do
    end do
    call wrap(u, n)
  end subroutine smooth

  subroutine restrict(fine, coarse, m)
    integer, intent(in) :: m
    real(dp), intent(in) :: fine(0:2*m+1,0:2*m+1,0:2*m+1)
    real(dp), intent(out) :: coarse(0:m+1,0:m+1,0:m+1)
    integer :: i, j, k

    forall (k = 1:m, j = 1:m, i = 1:m) &
         coarse(i,j,k) = (line(2*i-1, 2*j, 2*k) + 2 * line(2*i, 2*j, 2*k) + line(2*i+1, 2*j, 2*k)) / 4
    call wrap(coarse, m)
  contains
    pure real(dp) function line(x, y, z)
      integer, intent(in) :: x, y, z

      line = fine(x,y,z) + (fine(x,y-1,z) + fine(x,y+1,z) + fine(x,y,z-1) + fine(x,y,z+1)) / 2 &
           + (fine(x,y-1,z-1) + fine(x,y+1,z-1) + fine(x,y-1,z+1) + fine(x,y+1,z+1)) / 4
    end function line
  end subroutine restrict

  ! Add the trilinear interpolant. An even index has one coarse neighbour, an odd one two.
  subroutine interpolate(coarse, fine, m)
    integer, intent(in) :: m
    real(dp), intent(in) :: coarse(0:m+1,0:m+1,0:m+1)
    real(dp), intent(inout) :: fine(0:2*m+1,0:2*m+1,0:2*m+1)
    integer :: i, j, k

    do k = 0, 2*m+1
      do j = 0, 2*m+1
        do i = 0, 2*m+1
          fine(i,j,k) = fine(i,j,k) + 0.125_dp * &
               (coarse(i/2,j/2,k/2) + coarse((i+1)/2,j/2,k/2) &
               + coarse(i/2,(j+1)/2,k/2) + coarse((i+1)/2,(j+1)/2,k/2) &
               + coarse(i/2,j/2,(k+1)/2) + coarse((i+1)/2,j/2,(k+1)/2) &
               + coarse(i/2,(j+1)/2,(k+1)/2) + coarse((i+1)/2,(j+1)/2,(k+1)/2))
        end do
      end do
    end do
  end subroutine interpolate

  ! Improve u, given the residual r = v - A u.
  recursive subroutine v_cycle(u, v, r, n)
    integer, intent(in) :: n
    real(dp), intent(inout), dimension(0:n+1,0:n+1,0:n+1) :: u, r
    real(dp), intent(in) :: v(0:n+1,0:n+1,0:n+1)
    real(dp), dimension(0:n/2+1,0:n/2+1,0:n/2+1) :: coarse_u, coarse_v, coarse_r
!HPF$ DISTRIBUTE (*,BLOCK,BLOCK) :: u, v, r, coarse_u, coarse_v, coarse_r

    if (n > 2) then
      call restrict(r, coarse_v, n/2)
      coarse_u = 0
      coarse_r = coarse_v
      call v_cycle(coarse_u, coarse_v, coarse_r, n/2)
      call interpolate(coarse_u, u, n/2)
      call residual(u, v, r, n)
    end if
    call smooth(r, u, n)
  end subroutine v_cycle

  ! NASA's generator steps by x = 5**13 x modulo 2**46.
  pure integer(8) function times(a, b)
    integer(8), intent(in) :: a, b
    integer(8), parameter :: half = 2_8**23

    times = mod(mod(a/half * mod(b, half) + mod(a, half) * (b/half), half) * half &
         + mod(a, half) * mod(b, half), half**2)
  end function times

  pure integer(8) function state_after(steps)
    integer, intent(in) :: steps
    integer(8) :: factor
    integer :: bit

    state_after = 314159265
    factor = 5_8**13
    do bit = 0, bit_size(steps) - 1
      if (btest(steps, bit)) state_after = times(state_after, factor)
      factor = times(factor, factor)
    end do
  end function state_after

  ! Charges of 1 and -1 lie at the ten largest and the ten smallest of n**3 random numbers.
  subroutine place_charges(v, n)
    integer, intent(in) :: n
    real(dp), intent(out) :: v(0:n+1,0:n+1,0:n+1)
    integer :: high(3,10), low(3,10), i, j, k, c
    integer(8) :: state

    do k = 1, n
      do j = 1, n
        state = state_after(n * (j - 1 + n * (k - 1)))
        do i = 1, n
          state = times(state, 5_8**13)
          v(i,j,k) = state * 0.5_dp**46
        end do
      end do
    end do
    do c = 1, 10
      high(:,c) = maxloc(v(1:n,1:n,1:n))
      v(high(1,c),high(2,c),high(3,c)) = 0.5_dp
      low(:,c) = minloc(v(1:n,1:n,1:n))
      v(low(1,c),low(2,c),low(3,c)) = 0.5_dp
    end do
    v = 0
    do c = 1, 10
      v(high(1,c),high(2,c),high(3,c)) = 1
      v(low(1,c),low(2,c),low(3,c)) = -1
    end do
  end subroutine place_charges
end module multigrid

program mg
  use multigrid
  implicit none
  integer, parameter :: points(5) = [32, 128, 256, 256, 512], cycles(5) = [4, 4, 4, 20, 20]
  real(dp), parameter :: norms(5) = [0.5307707005734d-4, 0.6467329375339d-5, 0.2433365309069d-5, &
       0.1800564401355d-5, 0.5706732285740d-6]
  real(dp), allocatable, dimension(:,:,:) :: u, v, r
!HPF$ DISTRIBUTE (*,BLOCK,BLOCK) :: u, v, r
  character :: letter = 'S'
  integer :: class, n, it
  integer(8) :: start, finish, rate
  real(dp) :: norm

  if (command_argument_count() > 0) call get_command_argument(1, letter)
  class = index('SWABC', letter)
  if (class == 0) error stop 'usage: mg [S|W|A|B|C]'
  n = points(class)
  smoother = merge([-3.0_dp/8, 1.0_dp/32, -1.0_dp/64], [-3.0_dp/17, 1.0_dp/33, -1.0_dp/61], class <= 3)
  allocate (u(0:n+1,0:n+1,0:n+1), v(0:n+1,0:n+1,0:n+1), r(0:n+1,0:n+1,0:n+1))
  call place_charges(v, n)
  ! One cycle is not timed, as in NASA's code.
  u = 0
  call residual(u, v, r, n)
  call v_cycle(u, v, r, n)
  u = 0

  call system_clock(start, rate)
  call residual(u, v, r, n)
  do it = 1, cycles(class)
    call v_cycle(u, v, r, n)
    call residual(u, v, r, n)
  end do
  norm = sqrt(sum(r(1:n,1:n,1:n)**2) / real(n, dp)**3)
  call system_clock(finish)

  print '(a,es20.12)', 'L2 norm = ', norm
  if (command_argument_count() > 0) print '(a,f10.3)', 'Time in seconds = ', real(finish - start) / rate
  if (abs(norm - norms(class)) > 1.0e-8_dp * norms(class)) error stop 'Verification = FAILED'
  print '(a)', 'Verification = SUCCESSFUL'
end program mg
