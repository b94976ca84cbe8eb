! The physical and numerical constants of the NAS pseudo-applications SP and BT.
! Both solve the compressible Navier-Stokes equations on the unit cube.
module constants
  implicit none

  integer, parameter :: dp = kind(1.0d0)

  ! The directions. Component 1+dir of a state is the momentum along dir.
  integer, parameter :: x_dir = 1, y_dir = 2, z_dir = 3

  real(dp), parameter :: gam = 1.4_dp          ! ratio of specific heats
  real(dp), parameter :: gam1 = 0.4_dp         ! gam - 1
  real(dp), parameter :: viscosity = 0.1_dp
  real(dp), parameter :: conduction = gam * 1.4_dp   ! heat conduction over viscosity
  real(dp), parameter :: four_thirds = 4.0_dp / 3.0_dp

  ! Second-order artificial diffusion, by component and direction.
  real(dp), parameter :: diffusion(5,3) = reshape((/ &
       0.75_dp, 0.75_dp, 0.75_dp, 0.75_dp, 0.75_dp, &
       0.75_dp, 0.75_dp, 0.75_dp, 0.75_dp, 0.75_dp, &
       1.00_dp, 1.00_dp, 1.00_dp, 1.00_dp, 1.00_dp /), (/ 5, 3 /))

  ! Fourth-order artificial dissipation.
  real(dp), parameter :: dissipation = 0.25_dp

  real(dp) :: dt       ! time step
  real(dp) :: h        ! mesh width
  real(dp) :: first    ! weight of a central first difference
  real(dp) :: second   ! weight of a second difference

  ! Weights of the viscous terms in the momentum and energy equations.
  real(dp) :: shear, compression, kinetic_work, normal_work, heat_flow

contains

  subroutine set_constants(points, time_step)
    integer, intent(in) :: points
    real(dp), intent(in) :: time_step

    dt = time_step
    h = 1.0_dp / real(points - 1, dp)
    first = 1.0_dp / (2.0_dp * h)
    second = 1.0_dp / (h * h)

    shear = viscosity * second
    compression = four_thirds * shear
    kinetic_work = (1.0_dp - conduction) * shear
    normal_work = shear / 6.0_dp
    heat_flow = conduction * shear
  end subroutine set_constants

end module constants
