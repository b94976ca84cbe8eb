! The block-diagonal transforms that diagonalise SP's flux Jacobians.
! They carry rhs from the conserved variables through the characteristic variables of
! each direction and back. Components 4 and 5 are then the two sound waves.
module sp_transforms
  use constants
  use fields
  implicit none

  real(dp), parameter :: root_half = 0.70710678118654752440_dp

  real(dp), allocatable :: speed(:,:,:)   ! of sound
!HPF$ ALIGN speed(i,j,k) WITH rho_i(i,j,k)

contains

  subroutine compute_speed
    integer :: i, j, k

    do k = 0, n-1
      do j = 0, n-1
        do i = 0, n-1
          speed(i,j,k) = sqrt(gam * gam1 * rho_i(i,j,k) * (u(5,i,j,k) - square(i,j,k)))
        end do
      end do
    end do
  end subroutine compute_speed

  ! From the conserved variables to the waves along x.
  subroutine conserved_to_x
    integer :: i, j, k
    real(dp) :: r(5), pressure, drift, wave

!HPF$ INDEPENDENT, NEW(i, j, r, pressure, drift, wave)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          r = rhs(:,i,j,k)
          pressure = gam1 / speed(i,j,k)**2 * (qs(i,j,k) * r(1) &
               - us(i,j,k) * r(2) - vs(i,j,k) * r(3) - ws(i,j,k) * r(4) + r(5))
          drift = root_half * rho_i(i,j,k) * (us(i,j,k) * r(1) - r(2))
          wave = root_half * rho_i(i,j,k) * speed(i,j,k) * pressure
          rhs(1,i,j,k) = r(1) - pressure
          rhs(2,i,j,k) = rho_i(i,j,k) * (r(4) - ws(i,j,k) * r(1))
          rhs(3,i,j,k) = rho_i(i,j,k) * (vs(i,j,k) * r(1) - r(3))
          rhs(4,i,j,k) = wave - drift
          rhs(5,i,j,k) = wave + drift
        end do
      end do
    end do
  end subroutine conserved_to_x

  ! From the waves along x to those along y.
  subroutine x_to_y
    integer :: i, j, k
    real(dp) :: r(5)

!HPF$ INDEPENDENT, NEW(i, j, r)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          r = rhs(:,i,j,k)
          rhs(1,i,j,k) = -r(2)
          rhs(2,i,j,k) = r(1)
          rhs(3,i,j,k) = root_half * (r(4) - r(5))
          rhs(4,i,j,k) = 0.5_dp * (r(4) + r(5)) - root_half * r(3)
          rhs(5,i,j,k) = 0.5_dp * (r(4) + r(5)) + root_half * r(3)
        end do
      end do
    end do
  end subroutine x_to_y

  ! From the waves along y to those along z.
  subroutine y_to_z
    integer :: i, j, k
    real(dp) :: r(5)

!HPF$ INDEPENDENT, NEW(i, j, r)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          r = rhs(:,i,j,k)
          rhs(1,i,j,k) = root_half * (r(4) - r(5))
          rhs(2,i,j,k) = -r(3)
          rhs(3,i,j,k) = r(2)
          rhs(4,i,j,k) = 0.5_dp * (r(4) + r(5)) - root_half * r(1)
          rhs(5,i,j,k) = 0.5_dp * (r(4) + r(5)) + root_half * r(1)
        end do
      end do
    end do
  end subroutine y_to_z

  ! From the waves along z back to the conserved variables.
  subroutine z_to_conserved
    integer :: i, j, k
    real(dp) :: r(5), rho, wave, mass, drift

!HPF$ INDEPENDENT, NEW(i, j, r, rho, wave, mass, drift)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          r = rhs(:,i,j,k)
          rho = u(1,i,j,k)
          wave = root_half * rho / speed(i,j,k) * (r(4) + r(5))
          mass = r(3) + wave
          drift = root_half * rho * (r(4) - r(5))
          rhs(1,i,j,k) = mass
          rhs(2,i,j,k) = us(i,j,k) * mass - rho * r(2)
          rhs(3,i,j,k) = vs(i,j,k) * mass + rho * r(1)
          rhs(4,i,j,k) = ws(i,j,k) * mass + drift
          rhs(5,i,j,k) = rho * (vs(i,j,k) * r(1) - us(i,j,k) * r(2)) + qs(i,j,k) * mass &
               + (1.0_dp / gam1) * speed(i,j,k)**2 * wave + ws(i,j,k) * drift
        end do
      end do
    end do
  end subroutine z_to_conserved

end module sp_transforms
