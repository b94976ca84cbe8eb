! The exact steady solution: for each component, a sum of quartics in x, y and z.
module exact
  use constants
  implicit none
  private
  public :: exact_solution

  real(dp), parameter :: origin(5) = (/ 2.0_dp, 1.0_dp, 2.0_dp, 2.0_dp, 5.0_dp /)

  ! The coefficients of the powers 1 to 4, one line for each component.
  real(dp), parameter :: cx(4,5) = reshape((/ &
       0.0_dp, 5.0_dp, 0.02_dp, 0.5_dp, &
       0.0_dp, 1.0_dp, 0.01_dp, 0.4_dp, &
       2.0_dp, 0.0_dp, 0.04_dp, 0.3_dp, &
       2.0_dp, 0.0_dp, 0.03_dp, 0.2_dp, &
       4.0_dp, 0.1_dp, 0.05_dp, 0.1_dp /), (/ 4, 5 /))
  real(dp), parameter :: cy(4,5) = reshape((/ &
       0.0_dp, 3.0_dp, 0.01_dp, 0.4_dp, &
       0.0_dp, 2.0_dp, 0.03_dp, 0.3_dp, &
       0.0_dp, 2.0_dp, 0.03_dp, 0.5_dp, &
       0.0_dp, 2.0_dp, 0.05_dp, 0.1_dp, &
       3.0_dp, 0.4_dp, 0.04_dp, 0.3_dp /), (/ 4, 5 /))
  real(dp), parameter :: cz(4,5) = reshape((/ &
       4.0_dp, 0.5_dp, 0.03_dp, 0.3_dp, &
       0.0_dp, 3.0_dp, 0.02_dp, 0.5_dp, &
       0.0_dp, 3.0_dp, 0.05_dp, 0.4_dp, &
       0.0_dp, 3.0_dp, 0.04_dp, 0.3_dp, &
       2.0_dp, 0.3_dp, 0.03_dp, 0.2_dp /), (/ 4, 5 /))

contains

  pure subroutine exact_solution(x, y, z, state)
    real(dp), intent(in) :: x, y, z
    real(dp), intent(out) :: state(5)
    integer :: m

    do m = 1, 5
      state(m) = origin(m) &
           + x * (cx(1,m) + x * (cx(2,m) + x * (cx(3,m) + x * cx(4,m)))) &
           + y * (cy(1,m) + y * (cy(2,m) + y * (cy(3,m) + y * cy(4,m)))) &
           + z * (cz(1,m) + z * (cz(2,m) + z * (cz(3,m) + z * cz(4,m))))
    end do
  end subroutine exact_solution

end module exact
