! SP's implicit operator, factored by direction: pentadiagonal solves along every grid line.
! Each routine replaces rhs by the solution.
module sp_sweeps
  use constants
  use fields
  use sp_transforms, only: speed
  use sp_bands
  implicit none
  private
  public :: x_solve, y_solve, z_solve

contains

  subroutine x_solve
    real(dp) :: velocity(0:n-1), sound(0:n-1), radius(0:n-1), lhs(5,3,0:n-1)
    integer :: i, j, k

!HPF$ INDEPENDENT, NEW(i, j, velocity, sound, radius, lhs)
    do k = 1, n-2
      do j = 1, n-2
        do i = 0, n-1
          velocity(i) = us(i,j,k)
          sound(i) = speed(i,j,k)
          radius(i) = viscous_radius(x_dir, rho_i(i,j,k))
        end do
        call assemble_bands(n, velocity, sound, radius, lhs)

        do i = 0, n-3
          call eliminate_row(lhs(:,:,i), lhs(:,:,i+1), lhs(:,:,i+2), &
               rhs(:,i,j,k), rhs(:,i+1,j,k), rhs(:,i+2,j,k))
        end do
        call solve_last_rows(lhs(:,:,n-2), lhs(:,:,n-1), rhs(:,n-2,j,k), rhs(:,n-1,j,k))
        do i = n-3, 0, -1
          call substitute_row(lhs(:,:,i), rhs(:,i,j,k), rhs(:,i+1,j,k), rhs(:,i+2,j,k))
        end do
      end do
    end do
  end subroutine x_solve

  subroutine y_solve
    real(dp) :: velocity(0:n-1), sound(0:n-1), radius(0:n-1), lhs(5,3,0:n-1)
    integer :: i, j, k

!HPF$ INDEPENDENT, NEW(i, j, velocity, sound, radius, lhs)
    do k = 1, n-2
      do i = 1, n-2
        do j = 0, n-1
          velocity(j) = vs(i,j,k)
          sound(j) = speed(i,j,k)
          radius(j) = viscous_radius(y_dir, rho_i(i,j,k))
        end do
        call assemble_bands(n, velocity, sound, radius, lhs)

        do j = 0, n-3
          call eliminate_row(lhs(:,:,j), lhs(:,:,j+1), lhs(:,:,j+2), &
               rhs(:,i,j,k), rhs(:,i,j+1,k), rhs(:,i,j+2,k))
        end do
        call solve_last_rows(lhs(:,:,n-2), lhs(:,:,n-1), rhs(:,i,n-2,k), rhs(:,i,n-1,k))
        do j = n-3, 0, -1
          call substitute_row(lhs(:,:,j), rhs(:,i,j,k), rhs(:,i,j+1,k), rhs(:,i,j+2,k))
        end do
      end do
    end do
  end subroutine y_solve

  subroutine z_solve
    real(dp) :: velocity(0:n-1), sound(0:n-1), radius(0:n-1), lhs(5,3,0:n-1)
    integer :: i, j, k

!HPF$ INDEPENDENT, NEW(i, k, velocity, sound, radius, lhs)
    do j = 1, n-2
      do i = 1, n-2
        do k = 0, n-1
          velocity(k) = ws(i,j,k)
          sound(k) = speed(i,j,k)
          radius(k) = viscous_radius(z_dir, rho_i(i,j,k))
        end do
        call assemble_bands(n, velocity, sound, radius, lhs)

        do k = 0, n-3
          call eliminate_row(lhs(:,:,k), lhs(:,:,k+1), lhs(:,:,k+2), &
               rhs(:,i,j,k), rhs(:,i,j,k+1), rhs(:,i,j,k+2))
        end do
        call solve_last_rows(lhs(:,:,n-2), lhs(:,:,n-1), rhs(:,i,j,n-2), rhs(:,i,j,n-1))
        do k = n-3, 0, -1
          call substitute_row(lhs(:,:,k), rhs(:,i,j,k), rhs(:,i,j,k+1), rhs(:,i,j,k+2))
        end do
      end do
    end do
  end subroutine z_solve

end module sp_sweeps
