! The right-hand side: the residual of the discrete equations at u, times dt.
module residual
  use constants
  use fields
  implicit none
  private
  public :: compute_rhs

contains

  subroutine compute_rhs
    integer :: i, j, k, m

    call compute_pointwise

    do k = 0, n-1
      do j = 0, n-1
        do i = 0, n-1
          do m = 1, 5
            rhs(m,i,j,k) = forcing(m,i,j,k)
          end do
        end do
      end do
    end do

    call add_x_fluxes
    call add_x_dissipation
    call add_y_fluxes
    call add_y_dissipation
    call add_z_fluxes
    call add_z_dissipation

    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          do m = 1, 5
            rhs(m,i,j,k) = rhs(m,i,j,k) * dt
          end do
        end do
      end do
    end do
  end subroutine compute_rhs

  subroutine compute_pointwise
    integer :: i, j, k
    real(dp) :: inverse

!HPF$ INDEPENDENT, NEW(i, j, inverse)
    do k = 0, n-1
      do j = 0, n-1
        do i = 0, n-1
          inverse = 1.0_dp / u(1,i,j,k)
          rho_i(i,j,k) = inverse
          us(i,j,k) = u(2,i,j,k) * inverse
          vs(i,j,k) = u(3,i,j,k) * inverse
          ws(i,j,k) = u(4,i,j,k) * inverse
          square(i,j,k) = 0.5_dp * (u(2,i,j,k)**2 + u(3,i,j,k)**2 + u(4,i,j,k)**2) * inverse
          qs(i,j,k) = square(i,j,k) * inverse
        end do
      end do
    end do
  end subroutine compute_pointwise

  ! Central differences of the convective and viscous fluxes along x.
  subroutine add_x_fluxes
    integer :: i, j, k
    real(dp) :: behind, here, ahead   ! the velocity along x

!HPF$ INDEPENDENT, NEW(i, j, behind, here, ahead)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          behind = us(i-1,j,k)
          here = us(i,j,k)
          ahead = us(i+1,j,k)

          rhs(1,i,j,k) = rhs(1,i,j,k) &
               + diffusion(1,x_dir) * second * (u(1,i+1,j,k) - 2.0_dp * u(1,i,j,k) + u(1,i-1,j,k)) &
               - first * (u(2,i+1,j,k) - u(2,i-1,j,k))

          rhs(2,i,j,k) = rhs(2,i,j,k) &
               + diffusion(2,x_dir) * second * (u(2,i+1,j,k) - 2.0_dp * u(2,i,j,k) + u(2,i-1,j,k)) &
               + compression * (ahead - 2.0_dp * here + behind) &
               - first * (u(2,i+1,j,k) * ahead - u(2,i-1,j,k) * behind &
                    + gam1 * (u(5,i+1,j,k) - square(i+1,j,k) - u(5,i-1,j,k) + square(i-1,j,k)))

          rhs(3,i,j,k) = rhs(3,i,j,k) &
               + diffusion(3,x_dir) * second * (u(3,i+1,j,k) - 2.0_dp * u(3,i,j,k) + u(3,i-1,j,k)) &
               + shear * (vs(i+1,j,k) - 2.0_dp * vs(i,j,k) + vs(i-1,j,k)) &
               - first * (u(3,i+1,j,k) * ahead - u(3,i-1,j,k) * behind)

          rhs(4,i,j,k) = rhs(4,i,j,k) &
               + diffusion(4,x_dir) * second * (u(4,i+1,j,k) - 2.0_dp * u(4,i,j,k) + u(4,i-1,j,k)) &
               + shear * (ws(i+1,j,k) - 2.0_dp * ws(i,j,k) + ws(i-1,j,k)) &
               - first * (u(4,i+1,j,k) * ahead - u(4,i-1,j,k) * behind)

          rhs(5,i,j,k) = rhs(5,i,j,k) &
               + diffusion(5,x_dir) * second * (u(5,i+1,j,k) - 2.0_dp * u(5,i,j,k) + u(5,i-1,j,k)) &
               + kinetic_work * (qs(i+1,j,k) - 2.0_dp * qs(i,j,k) + qs(i-1,j,k)) &
               + normal_work * (ahead * ahead - 2.0_dp * here * here + behind * behind) &
               + heat_flow * (u(5,i+1,j,k) * rho_i(i+1,j,k) &
                    - 2.0_dp * u(5,i,j,k) * rho_i(i,j,k) + u(5,i-1,j,k) * rho_i(i-1,j,k)) &
               - first * ((gam * u(5,i+1,j,k) - gam1 * square(i+1,j,k)) * ahead &
                    - (gam * u(5,i-1,j,k) - gam1 * square(i-1,j,k)) * behind)
        end do
      end do
    end do
  end subroutine add_x_fluxes

  ! Fourth differences along x, cut short in the two rows next to each face.
  subroutine add_x_dissipation
    integer :: i, j, k, m

    do k = 1, n-2
      do j = 1, n-2
        do m = 1, 5
          rhs(m,1,j,k) = rhs(m,1,j,k) - dissipation * &
               (5.0_dp * u(m,1,j,k) - 4.0_dp * u(m,2,j,k) + u(m,3,j,k))
          rhs(m,2,j,k) = rhs(m,2,j,k) - dissipation * &
               (-4.0_dp * u(m,1,j,k) + 6.0_dp * u(m,2,j,k) - 4.0_dp * u(m,3,j,k) + u(m,4,j,k))
        end do
        do i = 3, n-4
          do m = 1, 5
            rhs(m,i,j,k) = rhs(m,i,j,k) - dissipation * &
                 (u(m,i-2,j,k) - 4.0_dp * u(m,i-1,j,k) + 6.0_dp * u(m,i,j,k) &
                  - 4.0_dp * u(m,i+1,j,k) + u(m,i+2,j,k))
          end do
        end do
        do m = 1, 5
          rhs(m,n-3,j,k) = rhs(m,n-3,j,k) - dissipation * &
               (u(m,n-5,j,k) - 4.0_dp * u(m,n-4,j,k) + 6.0_dp * u(m,n-3,j,k) &
                - 4.0_dp * u(m,n-2,j,k))
          rhs(m,n-2,j,k) = rhs(m,n-2,j,k) - dissipation * &
               (u(m,n-4,j,k) - 4.0_dp * u(m,n-3,j,k) + 5.0_dp * u(m,n-2,j,k))
        end do
      end do
    end do
  end subroutine add_x_dissipation

  ! Central differences of the convective and viscous fluxes along y.
  subroutine add_y_fluxes
    integer :: i, j, k
    real(dp) :: behind, here, ahead   ! the velocity along y

!HPF$ INDEPENDENT, NEW(i, j, behind, here, ahead)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          behind = vs(i,j-1,k)
          here = vs(i,j,k)
          ahead = vs(i,j+1,k)

          rhs(1,i,j,k) = rhs(1,i,j,k) &
               + diffusion(1,y_dir) * second * (u(1,i,j+1,k) - 2.0_dp * u(1,i,j,k) + u(1,i,j-1,k)) &
               - first * (u(3,i,j+1,k) - u(3,i,j-1,k))

          rhs(2,i,j,k) = rhs(2,i,j,k) &
               + diffusion(2,y_dir) * second * (u(2,i,j+1,k) - 2.0_dp * u(2,i,j,k) + u(2,i,j-1,k)) &
               + shear * (us(i,j+1,k) - 2.0_dp * us(i,j,k) + us(i,j-1,k)) &
               - first * (u(2,i,j+1,k) * ahead - u(2,i,j-1,k) * behind)

          rhs(3,i,j,k) = rhs(3,i,j,k) &
               + diffusion(3,y_dir) * second * (u(3,i,j+1,k) - 2.0_dp * u(3,i,j,k) + u(3,i,j-1,k)) &
               + compression * (ahead - 2.0_dp * here + behind) &
               - first * (u(3,i,j+1,k) * ahead - u(3,i,j-1,k) * behind &
                    + gam1 * (u(5,i,j+1,k) - square(i,j+1,k) - u(5,i,j-1,k) + square(i,j-1,k)))

          rhs(4,i,j,k) = rhs(4,i,j,k) &
               + diffusion(4,y_dir) * second * (u(4,i,j+1,k) - 2.0_dp * u(4,i,j,k) + u(4,i,j-1,k)) &
               + shear * (ws(i,j+1,k) - 2.0_dp * ws(i,j,k) + ws(i,j-1,k)) &
               - first * (u(4,i,j+1,k) * ahead - u(4,i,j-1,k) * behind)

          rhs(5,i,j,k) = rhs(5,i,j,k) &
               + diffusion(5,y_dir) * second * (u(5,i,j+1,k) - 2.0_dp * u(5,i,j,k) + u(5,i,j-1,k)) &
               + kinetic_work * (qs(i,j+1,k) - 2.0_dp * qs(i,j,k) + qs(i,j-1,k)) &
               + normal_work * (ahead * ahead - 2.0_dp * here * here + behind * behind) &
               + heat_flow * (u(5,i,j+1,k) * rho_i(i,j+1,k) &
                    - 2.0_dp * u(5,i,j,k) * rho_i(i,j,k) + u(5,i,j-1,k) * rho_i(i,j-1,k)) &
               - first * ((gam * u(5,i,j+1,k) - gam1 * square(i,j+1,k)) * ahead &
                    - (gam * u(5,i,j-1,k) - gam1 * square(i,j-1,k)) * behind)
        end do
      end do
    end do
  end subroutine add_y_fluxes

  ! Fourth differences along y, cut short in the two rows next to each face.
  subroutine add_y_dissipation
    integer :: i, j, k, m

    do k = 1, n-2
      do i = 1, n-2
        do m = 1, 5
          rhs(m,i,1,k) = rhs(m,i,1,k) - dissipation * &
               (5.0_dp * u(m,i,1,k) - 4.0_dp * u(m,i,2,k) + u(m,i,3,k))
          rhs(m,i,2,k) = rhs(m,i,2,k) - dissipation * &
               (-4.0_dp * u(m,i,1,k) + 6.0_dp * u(m,i,2,k) - 4.0_dp * u(m,i,3,k) + u(m,i,4,k))
        end do
      end do
      do j = 3, n-4
        do i = 1, n-2
          do m = 1, 5
            rhs(m,i,j,k) = rhs(m,i,j,k) - dissipation * &
                 (u(m,i,j-2,k) - 4.0_dp * u(m,i,j-1,k) + 6.0_dp * u(m,i,j,k) &
                  - 4.0_dp * u(m,i,j+1,k) + u(m,i,j+2,k))
          end do
        end do
      end do
      do i = 1, n-2
        do m = 1, 5
          rhs(m,i,n-3,k) = rhs(m,i,n-3,k) - dissipation * &
               (u(m,i,n-5,k) - 4.0_dp * u(m,i,n-4,k) + 6.0_dp * u(m,i,n-3,k) &
                - 4.0_dp * u(m,i,n-2,k))
          rhs(m,i,n-2,k) = rhs(m,i,n-2,k) - dissipation * &
               (u(m,i,n-4,k) - 4.0_dp * u(m,i,n-3,k) + 5.0_dp * u(m,i,n-2,k))
        end do
      end do
    end do
  end subroutine add_y_dissipation

  ! Central differences of the convective and viscous fluxes along z.
  subroutine add_z_fluxes
    integer :: i, j, k
    real(dp) :: behind, here, ahead   ! the velocity along z

!HPF$ INDEPENDENT, NEW(i, j, behind, here, ahead)
    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          behind = ws(i,j,k-1)
          here = ws(i,j,k)
          ahead = ws(i,j,k+1)

          rhs(1,i,j,k) = rhs(1,i,j,k) &
               + diffusion(1,z_dir) * second * (u(1,i,j,k+1) - 2.0_dp * u(1,i,j,k) + u(1,i,j,k-1)) &
               - first * (u(4,i,j,k+1) - u(4,i,j,k-1))

          rhs(2,i,j,k) = rhs(2,i,j,k) &
               + diffusion(2,z_dir) * second * (u(2,i,j,k+1) - 2.0_dp * u(2,i,j,k) + u(2,i,j,k-1)) &
               + shear * (us(i,j,k+1) - 2.0_dp * us(i,j,k) + us(i,j,k-1)) &
               - first * (u(2,i,j,k+1) * ahead - u(2,i,j,k-1) * behind)

          rhs(3,i,j,k) = rhs(3,i,j,k) &
               + diffusion(3,z_dir) * second * (u(3,i,j,k+1) - 2.0_dp * u(3,i,j,k) + u(3,i,j,k-1)) &
               + shear * (vs(i,j,k+1) - 2.0_dp * vs(i,j,k) + vs(i,j,k-1)) &
               - first * (u(3,i,j,k+1) * ahead - u(3,i,j,k-1) * behind)

          rhs(4,i,j,k) = rhs(4,i,j,k) &
               + diffusion(4,z_dir) * second * (u(4,i,j,k+1) - 2.0_dp * u(4,i,j,k) + u(4,i,j,k-1)) &
               + compression * (ahead - 2.0_dp * here + behind) &
               - first * (u(4,i,j,k+1) * ahead - u(4,i,j,k-1) * behind &
                    + gam1 * (u(5,i,j,k+1) - square(i,j,k+1) - u(5,i,j,k-1) + square(i,j,k-1)))

          rhs(5,i,j,k) = rhs(5,i,j,k) &
               + diffusion(5,z_dir) * second * (u(5,i,j,k+1) - 2.0_dp * u(5,i,j,k) + u(5,i,j,k-1)) &
               + kinetic_work * (qs(i,j,k+1) - 2.0_dp * qs(i,j,k) + qs(i,j,k-1)) &
               + normal_work * (ahead * ahead - 2.0_dp * here * here + behind * behind) &
               + heat_flow * (u(5,i,j,k+1) * rho_i(i,j,k+1) &
                    - 2.0_dp * u(5,i,j,k) * rho_i(i,j,k) + u(5,i,j,k-1) * rho_i(i,j,k-1)) &
               - first * ((gam * u(5,i,j,k+1) - gam1 * square(i,j,k+1)) * ahead &
                    - (gam * u(5,i,j,k-1) - gam1 * square(i,j,k-1)) * behind)
        end do
      end do
    end do
  end subroutine add_z_fluxes

  ! Fourth differences along z, cut short in the two rows next to each face.
  subroutine add_z_dissipation
    integer :: i, j, k, m

    do j = 1, n-2
      do i = 1, n-2
        do m = 1, 5
          rhs(m,i,j,1) = rhs(m,i,j,1) - dissipation * &
               (5.0_dp * u(m,i,j,1) - 4.0_dp * u(m,i,j,2) + u(m,i,j,3))
          rhs(m,i,j,2) = rhs(m,i,j,2) - dissipation * &
               (-4.0_dp * u(m,i,j,1) + 6.0_dp * u(m,i,j,2) - 4.0_dp * u(m,i,j,3) + u(m,i,j,4))
        end do
      end do
    end do
    do k = 3, n-4
      do j = 1, n-2
        do i = 1, n-2
          do m = 1, 5
            rhs(m,i,j,k) = rhs(m,i,j,k) - dissipation * &
                 (u(m,i,j,k-2) - 4.0_dp * u(m,i,j,k-1) + 6.0_dp * u(m,i,j,k) &
                  - 4.0_dp * u(m,i,j,k+1) + u(m,i,j,k+2))
          end do
        end do
      end do
    end do
    do j = 1, n-2
      do i = 1, n-2
        do m = 1, 5
          rhs(m,i,j,n-3) = rhs(m,i,j,n-3) - dissipation * &
               (u(m,i,j,n-5) - 4.0_dp * u(m,i,j,n-4) + 6.0_dp * u(m,i,j,n-3) &
                - 4.0_dp * u(m,i,j,n-2))
          rhs(m,i,j,n-2) = rhs(m,i,j,n-2) - dissipation * &
               (u(m,i,j,n-4) - 4.0_dp * u(m,i,j,n-3) + 5.0_dp * u(m,i,j,n-2))
        end do
      end do
    end do
  end subroutine add_z_dissipation

end module residual
