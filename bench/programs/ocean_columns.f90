! A layered ocean with land: horizontal diffusion, then implicit vertical mixing column by column.
! The state is a derived type with allocatable components.
! Communication: horizontal shifts; the columns are local.
! large: yes
module ocean
  implicit none
  integer, parameter :: dp = kind(1.d0)
  type state
    integer :: nx, ny, nz
    real(dp), allocatable :: temp(:,:,:), salt(:,:,:), work(:,:,:), wet(:,:)
!HPF$ DISTRIBUTE (BLOCK,BLOCK,*) :: temp, salt, work
!HPF$ DISTRIBUTE wet(BLOCK,BLOCK)
  end type
contains
  subroutine diffuse(c, work, wet)
    real(dp), intent(inout) :: c(:,:,:), work(:,:,:)
    real(dp), intent(in) :: wet(:,:)
    integer :: i, j, k
    work = c
    do k = 1, size(c,3)
      do j = 2, size(c,2) - 1
        do i = 2, size(c,1) - 1
          c(i,j,k) = work(i,j,k) + 0.1_dp*wet(i,j)*( &
              wet(i-1,j)*(work(i-1,j,k) - work(i,j,k)) + wet(i+1,j)*(work(i+1,j,k) - work(i,j,k)) &
            + wet(i,j-1)*(work(i,j-1,k) - work(i,j,k)) + wet(i,j+1)*(work(i,j+1,k) - work(i,j,k)))
        end do
      end do
    end do
  end subroutine

  pure subroutine implicit_step(kappa, c)
    real(dp), intent(in) :: kappa(0:)
    real(dp), intent(inout) :: c(:)
    real(dp) :: upper(size(c)), pivot
    integer :: k
    pivot = 1 + kappa(1)
    c(1) = c(1)/pivot
    do k = 2, size(c)
      upper(k) = -kappa(k-1)/pivot
      pivot = 1 + kappa(k-1) + kappa(k) + kappa(k-1)*upper(k)
      c(k) = (c(k) + kappa(k-1)*c(k-1))/pivot
    end do
    do k = size(c) - 1, 1, -1
      c(k) = c(k) - upper(k+1)*c(k+1)
    end do
  end subroutine

  subroutine mix(s)
    type(state), intent(inout) :: s
    real(dp) :: kappa(0:s%nz), rho(s%nz)
    integer :: i, j, k
!HPF$ INDEPENDENT, NEW(i, k, kappa, rho)
    do j = 1, s%ny
      do i = 1, s%nx
        if (s%wet(i,j) == 0) cycle
        rho = 0.8_dp*s%salt(i,j,:) - (0.07_dp + 0.005_dp*s%temp(i,j,:))*s%temp(i,j,:)
        kappa(0) = 0
        kappa(s%nz) = 0
        do k = 1, s%nz - 1
          kappa(k) = 0.01_dp + 1/(1 + 50*max(rho(k+1) - rho(k), 0.0_dp))**2
        end do
        call implicit_step(kappa, s%temp(i,j,:))
        call implicit_step(kappa, s%salt(i,j,:))
      end do
    end do
  end subroutine
end module

program ocean_columns
  use ocean
  implicit none
  type(state) :: s
  integer :: steps, step, i, j, k
  character(len=8) :: arg

  call get_command_argument(1, arg)
  s%nx = merge(240, 13, arg == 'large')
  s%ny = merge(150, 11, arg == 'large')
  s%nz = merge(40, 6, arg == 'large')
  steps = merge(45, 5, arg == 'large')
  allocate(s%temp(s%nx,s%ny,s%nz), s%salt(s%nx,s%ny,s%nz), s%work(s%nx,s%ny,s%nz))
  allocate(s%wet(s%nx,s%ny))
  do j = 1, s%ny
    do i = 1, s%nx
      s%wet(i,j) = merge(1, 0, sin(7.0_dp*i/s%nx)*cos(5.0_dp*j/s%ny) < 0.6_dp)
      do k = 1, s%nz
        s%temp(i,j,k) = 4 + 20.0_dp*j/(s%ny*k)
        s%salt(i,j,k) = 35 + 0.01_dp*mod(i + 2*j + k, 7)
      end do
    end do
  end do
  do step = 1, steps
    where (s%wet > 0) s%temp(:,:,1) = s%temp(:,:,1) + 0.1_dp*(10 - s%temp(:,:,1))
    call diffuse(s%temp, s%work, s%wet)
    call diffuse(s%salt, s%work, s%wet)
    call mix(s)
  end do
  print '(a, 2es16.8)', 'heat, salt', sum(s%temp), sum(s%salt)
  print '(a, 2es16.8)', 'bottom', minval(s%temp(:,:,s%nz)), maxval(s%temp(:,:,s%nz))
end program
