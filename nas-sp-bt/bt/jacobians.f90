! The Jacobians of the fluxes at a point, and the block tridiagonal system of one grid line.
module bt_jacobians
  use constants
  implicit none
  private
  public :: flux_jacobian, viscous_jacobian, assemble_blocks

contains

  ! The derivative of the convective flux along dir by the state.
  pure subroutine flux_jacobian(dir, state, inverse_density, kinetic, jac)
    integer, intent(in) :: dir
    real(dp), intent(in) :: state(5), inverse_density, kinetic
    real(dp), intent(out) :: jac(5,5)
    real(dp) :: along, velocity, enthalpy
    integer :: m

    along = state(1+dir) * inverse_density
    enthalpy = gam * state(5) * inverse_density - gam1 * kinetic

    jac = 0.0_dp
    jac(1,1+dir) = 1.0_dp
    do m = 2, 4
      velocity = state(m) * inverse_density
      jac(m,1) = -velocity * along
      jac(m,1+dir) = velocity
      jac(m,m) = along
      jac(1+dir,m) = -gam1 * velocity
      jac(5,m) = -gam1 * velocity * along
    end do
    jac(1+dir,1) = jac(1+dir,1) + gam1 * kinetic
    jac(1+dir,1+dir) = (2.0_dp - gam1) * along
    jac(1+dir,5) = gam1
    jac(5,1) = (gam1 * kinetic - enthalpy) * along
    jac(5,1+dir) = jac(5,1+dir) + enthalpy
    jac(5,5) = gam * along
  end subroutine flux_jacobian

  ! The derivative of the viscous flux along dir by the gradient of the state.
  pure subroutine viscous_jacobian(dir, state, inverse_density, kinetic, jac)
    integer, intent(in) :: dir
    real(dp), intent(in) :: state(5), inverse_density, kinetic
    real(dp), intent(out) :: jac(5,5)
    real(dp) :: nu, along, velocity
    integer :: m

    nu = viscosity * inverse_density
    along = state(1+dir) * inverse_density

    jac = 0.0_dp
    do m = 2, 4
      velocity = state(m) * inverse_density
      jac(m,1) = -nu * velocity
      jac(m,m) = nu
      jac(5,m) = (1.0_dp - conduction) * nu * velocity
    end do
    jac(1+dir,1) = -four_thirds * nu * along
    jac(1+dir,1+dir) = four_thirds * nu
    jac(5,1) = -nu * (2.0_dp * (1.0_dp - conduction) * kinetic &
         + (four_thirds - 1.0_dp) * along**2 + conduction * state(5) * inverse_density)
    jac(5,1+dir) = (four_thirds - conduction) * nu * along
    jac(5,5) = conduction * nu
  end subroutine viscous_jacobian

  ! The three diagonals of a line along dir, from the Jacobians at its points.
  pure subroutine assemble_blocks(dir, n, fjac, njac, lower, diagonal, upper)
    integer, intent(in) :: dir, n
    real(dp), intent(in) :: fjac(5,5,0:n-1), njac(5,5,0:n-1)
    real(dp), intent(out) :: lower(5,5,0:n-1), diagonal(5,5,0:n-1), upper(5,5,0:n-1)
    real(dp) :: convective, viscous
    integer :: i, m

    call set_boundary_row(lower(:,:,0), diagonal(:,:,0), upper(:,:,0))
    call set_boundary_row(lower(:,:,n-1), diagonal(:,:,n-1), upper(:,:,n-1))

    convective = dt * first
    viscous = dt * second
    do i = 1, n-2
      lower(:,:,i) = -convective * fjac(:,:,i-1) - viscous * njac(:,:,i-1)
      diagonal(:,:,i) = 2.0_dp * viscous * njac(:,:,i)
      upper(:,:,i) = convective * fjac(:,:,i+1) - viscous * njac(:,:,i+1)
      do m = 1, 5
        lower(m,m,i) = lower(m,m,i) - viscous * diffusion(m,dir)
        diagonal(m,m,i) = diagonal(m,m,i) + (1.0_dp + 2.0_dp * viscous * diffusion(m,dir))
        upper(m,m,i) = upper(m,m,i) - viscous * diffusion(m,dir)
      end do
    end do
  end subroutine assemble_blocks

  ! A block row of the identity.
  pure subroutine set_boundary_row(lower, diagonal, upper)
    real(dp), intent(out) :: lower(5,5), diagonal(5,5), upper(5,5)
    integer :: m

    lower = 0.0_dp
    diagonal = 0.0_dp
    upper = 0.0_dp
    do m = 1, 5
      diagonal(m,m) = 1.0_dp
    end do
  end subroutine set_boundary_row

end module bt_jacobians
