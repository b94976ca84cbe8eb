! The forcing and the initial values, both derived from the exact solution.
module initial
  use constants
  use fields
  use exact
  use residual
  implicit none
  private
  public :: set_forcing, set_initial_values

contains

  ! Choose the forcing that cancels the residual of the exact solution. Overwrites u.
  subroutine set_forcing
    integer :: i, j, k, m

!HPF$ INDEPENDENT, NEW(i, j, m)
    do k = 0, n-1
      do j = 0, n-1
        do i = 0, n-1
          call exact_solution(i * h, j * h, k * h, u(:,i,j,k))
          do m = 1, 5
            forcing(m,i,j,k) = 0.0_dp
          end do
        end do
      end do
    end do

    call compute_rhs

    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          do m = 1, 5
            forcing(m,i,j,k) = -rhs(m,i,j,k) / dt
          end do
        end do
      end do
    end do
  end subroutine set_forcing

  ! Start from the exact solution on the faces, and interpolate it inside.
  subroutine set_initial_values
    integer :: i, j, k

!HPF$ INDEPENDENT, NEW(i, j)
    do k = 0, n-1
      do j = 0, n-1
        do i = 0, n-1
          if (min(i, j, k) == 0 .or. max(i, j, k) == n-1) then
            call exact_solution(i * h, j * h, k * h, u(:,i,j,k))
          else
            call interpolate_faces(i * h, j * h, k * h, u(:,i,j,k))
          end if
        end do
      end do
    end do
  end subroutine set_initial_values

  ! Transfinite interpolation between the three pairs of faces.
  pure subroutine interpolate_faces(x, y, z, state)
    real(dp), intent(in) :: x, y, z
    real(dp), intent(out) :: state(5)
    real(dp) :: west(5), east(5), south(5), north(5), bottom(5), top(5), px, py, pz
    integer :: m

    call exact_solution(0.0_dp, y, z, west)
    call exact_solution(1.0_dp, y, z, east)
    call exact_solution(x, 0.0_dp, z, south)
    call exact_solution(x, 1.0_dp, z, north)
    call exact_solution(x, y, 0.0_dp, bottom)
    call exact_solution(x, y, 1.0_dp, top)

    do m = 1, 5
      px = x * east(m) + (1.0_dp - x) * west(m)
      py = y * north(m) + (1.0_dp - y) * south(m)
      pz = z * top(m) + (1.0_dp - z) * bottom(m)
      state(m) = px + py + pz - px * py - px * pz - py * pz + px * py * pz
    end do
  end subroutine interpolate_faces

end module initial
