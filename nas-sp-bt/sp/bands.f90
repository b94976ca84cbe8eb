! The pentadiagonal systems of one grid line: their assembly and the steps of their solution.
!
! lhs(b,s,i) is band b of row i in system s, with band 3 the diagonal. Components 1 to 3 of
! the right-hand side move with the flow and share one system; each sound wave has its own.
module sp_bands
  use constants
  implicit none
  private
  public :: viscous_radius, assemble_bands, eliminate_row, solve_last_rows, substitute_row

  integer, parameter :: flow = 1, downstream = 2, upstream = 3
  integer, parameter :: system_of(5) = (/ flow, flow, flow, downstream, upstream /)

contains

  ! The largest eigenvalue of the viscous Jacobian along dir, with the artificial diffusion.
  pure real(dp) function viscous_radius(dir, inverse_density)
    integer, intent(in) :: dir
    real(dp), intent(in) :: inverse_density
    real(dp) :: nu

    nu = viscosity * inverse_density
    viscous_radius = max(diffusion(1,dir), diffusion(1+dir,dir) + four_thirds * nu, &
         diffusion(5,dir) + conduction * nu)
  end function viscous_radius

  pure subroutine assemble_bands(n, velocity, sound, radius, lhs)
    integer, intent(in) :: n
    real(dp), intent(in) :: velocity(0:n-1), sound(0:n-1), radius(0:n-1)
    real(dp), intent(out) :: lhs(5,3,0:n-1)
    integer :: i

    call set_boundary_row(lhs(:,:,0))
    call set_boundary_row(lhs(:,:,n-1))

    do i = 1, n-2
      lhs(1,flow,i) = 0.0_dp
      lhs(2,flow,i) = -dt * first * velocity(i-1) - dt * second * radius(i-1)
      lhs(3,flow,i) = 1.0_dp + 2.0_dp * dt * second * radius(i)
      lhs(4,flow,i) = dt * first * velocity(i+1) - dt * second * radius(i+1)
      lhs(5,flow,i) = 0.0_dp
    end do

    call dissipate(lhs(:,flow,1), 0.0_dp, 0.0_dp, 5.0_dp, -4.0_dp, 1.0_dp)
    call dissipate(lhs(:,flow,2), 0.0_dp, -4.0_dp, 6.0_dp, -4.0_dp, 1.0_dp)
    do i = 3, n-4
      call dissipate(lhs(:,flow,i), 1.0_dp, -4.0_dp, 6.0_dp, -4.0_dp, 1.0_dp)
    end do
    call dissipate(lhs(:,flow,n-3), 1.0_dp, -4.0_dp, 6.0_dp, -4.0_dp, 0.0_dp)
    call dissipate(lhs(:,flow,n-2), 1.0_dp, -4.0_dp, 5.0_dp, 0.0_dp, 0.0_dp)

    do i = 1, n-2
      call shift_velocity(lhs(:,flow,i), sound(i-1), sound(i+1), lhs(:,downstream,i))
      call shift_velocity(lhs(:,flow,i), -sound(i-1), -sound(i+1), lhs(:,upstream,i))
    end do
  end subroutine assemble_bands

  ! A row of the identity, in all three systems.
  pure subroutine set_boundary_row(row)
    real(dp), intent(out) :: row(5,3)

    row = 0.0_dp
    row(3,:) = 1.0_dp
  end subroutine set_boundary_row

  ! Add a fourth difference with the given weights to a row.
  pure subroutine dissipate(row, w1, w2, w3, w4, w5)
    real(dp), intent(inout) :: row(5)
    real(dp), intent(in) :: w1, w2, w3, w4, w5

    row(1) = row(1) + w1 * dissipation * dt
    row(2) = row(2) + w2 * dissipation * dt
    row(3) = row(3) + w3 * dissipation * dt
    row(4) = row(4) + w4 * dissipation * dt
    row(5) = row(5) + w5 * dissipation * dt
  end subroutine dissipate

  ! The row of a wave that outruns the flow by the given speeds at the two neighbours.
  pure subroutine shift_velocity(row, behind, ahead, shifted)
    real(dp), intent(in) :: row(5), behind, ahead
    real(dp), intent(out) :: shifted(5)

    shifted(1) = row(1)
    shifted(2) = row(2) - dt * first * behind
    shifted(3) = row(3)
    shifted(4) = row(4) + dt * first * ahead
    shifted(5) = row(5)
  end subroutine shift_velocity

  ! Scale row a0 to a unit diagonal, and eliminate its unknown from the next rows, a1 and a2.
  pure subroutine eliminate_row(a0, a1, a2, r0, r1, r2)
    real(dp), intent(inout) :: a0(5,3), a1(5,3), a2(5,3), r0(5), r1(5), r2(5)
    real(dp) :: pivot(3)
    integer :: s, m

    do s = 1, 3
      pivot(s) = 1.0_dp / a0(3,s)
      a0(4,s) = pivot(s) * a0(4,s)
      a0(5,s) = pivot(s) * a0(5,s)
      a1(3,s) = a1(3,s) - a1(2,s) * a0(4,s)
      a1(4,s) = a1(4,s) - a1(2,s) * a0(5,s)
      a2(2,s) = a2(2,s) - a2(1,s) * a0(4,s)
      a2(3,s) = a2(3,s) - a2(1,s) * a0(5,s)
    end do
    do m = 1, 5
      s = system_of(m)
      r0(m) = pivot(s) * r0(m)
      r1(m) = r1(m) - a1(2,s) * r0(m)
      r2(m) = r2(m) - a2(1,s) * r0(m)
    end do
  end subroutine eliminate_row

  ! Solve the 2 by 2 systems that elimination leaves at the end of a line.
  pure subroutine solve_last_rows(a0, a1, r0, r1)
    real(dp), intent(in) :: a0(5,3), a1(5,3)
    real(dp), intent(inout) :: r0(5), r1(5)
    real(dp) :: pivot, above
    integer :: s, m

    do m = 1, 5
      s = system_of(m)
      pivot = 1.0_dp / a0(3,s)
      above = pivot * a0(4,s)
      r0(m) = pivot * r0(m)
      r1(m) = (r1(m) - a1(2,s) * r0(m)) / (a1(3,s) - a1(2,s) * above)
      r0(m) = r0(m) - above * r1(m)
    end do
  end subroutine solve_last_rows

  ! Find the unknowns r0 of an eliminated row from those of the next two rows.
  pure subroutine substitute_row(a0, r0, r1, r2)
    real(dp), intent(in) :: a0(5,3), r1(5), r2(5)
    real(dp), intent(inout) :: r0(5)
    integer :: s, m

    do m = 1, 5
      s = system_of(m)
      r0(m) = r0(m) - a0(4,s) * r1(m) - a0(5,s) * r2(m)
    end do
  end subroutine substitute_row

end module sp_bands
