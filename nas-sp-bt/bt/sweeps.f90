! BT's implicit operator, factored by direction: a block tridiagonal solve along every grid line.
! Each routine replaces rhs by the solution.
module bt_sweeps
  use constants
  use fields
  use bt_jacobians
  use bt_blocks
  implicit none
  private
  public :: x_solve, y_solve, z_solve

contains

  subroutine x_solve
    real(dp) :: fjac(5,5,0:n-1), njac(5,5,0:n-1)
    real(dp) :: lower(5,5,0:n-1), diagonal(5,5,0:n-1), upper(5,5,0:n-1)
    integer :: i, j, k

!HPF$ INDEPENDENT, NEW(i, j, fjac, njac, lower, diagonal, upper)
    do k = 1, n-2
      do j = 1, n-2
        do i = 0, n-1
          call flux_jacobian(x_dir, u(:,i,j,k), rho_i(i,j,k), qs(i,j,k), fjac(:,:,i))
          call viscous_jacobian(x_dir, u(:,i,j,k), rho_i(i,j,k), qs(i,j,k), njac(:,:,i))
        end do
        call assemble_blocks(x_dir, n, fjac, njac, lower, diagonal, upper)

        call divide_by_block(diagonal(:,:,0), upper(:,:,0), rhs(:,0,j,k))
        do i = 1, n-1
          call subtract_matvec(lower(:,:,i), rhs(:,i-1,j,k), rhs(:,i,j,k))
          call subtract_matmul(lower(:,:,i), upper(:,:,i-1), diagonal(:,:,i))
          call divide_by_block(diagonal(:,:,i), upper(:,:,i), rhs(:,i,j,k))
        end do
        do i = n-2, 0, -1
          call subtract_matvec(upper(:,:,i), rhs(:,i+1,j,k), rhs(:,i,j,k))
        end do
      end do
    end do
  end subroutine x_solve

  subroutine y_solve
    real(dp) :: fjac(5,5,0:n-1), njac(5,5,0:n-1)
    real(dp) :: lower(5,5,0:n-1), diagonal(5,5,0:n-1), upper(5,5,0:n-1)
    integer :: i, j, k

!HPF$ INDEPENDENT, NEW(i, j, fjac, njac, lower, diagonal, upper)
    do k = 1, n-2
      do i = 1, n-2
        do j = 0, n-1
          call flux_jacobian(y_dir, u(:,i,j,k), rho_i(i,j,k), qs(i,j,k), fjac(:,:,j))
          call viscous_jacobian(y_dir, u(:,i,j,k), rho_i(i,j,k), qs(i,j,k), njac(:,:,j))
        end do
        call assemble_blocks(y_dir, n, fjac, njac, lower, diagonal, upper)

        call divide_by_block(diagonal(:,:,0), upper(:,:,0), rhs(:,i,0,k))
        do j = 1, n-1
          call subtract_matvec(lower(:,:,j), rhs(:,i,j-1,k), rhs(:,i,j,k))
          call subtract_matmul(lower(:,:,j), upper(:,:,j-1), diagonal(:,:,j))
          call divide_by_block(diagonal(:,:,j), upper(:,:,j), rhs(:,i,j,k))
        end do
        do j = n-2, 0, -1
          call subtract_matvec(upper(:,:,j), rhs(:,i,j+1,k), rhs(:,i,j,k))
        end do
      end do
    end do
  end subroutine y_solve

  subroutine z_solve
    real(dp) :: fjac(5,5,0:n-1), njac(5,5,0:n-1)
    real(dp) :: lower(5,5,0:n-1), diagonal(5,5,0:n-1), upper(5,5,0:n-1)
    integer :: i, j, k

!HPF$ INDEPENDENT, NEW(i, k, fjac, njac, lower, diagonal, upper)
    do j = 1, n-2
      do i = 1, n-2
        do k = 0, n-1
          call flux_jacobian(z_dir, u(:,i,j,k), rho_i(i,j,k), qs(i,j,k), fjac(:,:,k))
          call viscous_jacobian(z_dir, u(:,i,j,k), rho_i(i,j,k), qs(i,j,k), njac(:,:,k))
        end do
        call assemble_blocks(z_dir, n, fjac, njac, lower, diagonal, upper)

        call divide_by_block(diagonal(:,:,0), upper(:,:,0), rhs(:,i,j,0))
        do k = 1, n-1
          call subtract_matvec(lower(:,:,k), rhs(:,i,j,k-1), rhs(:,i,j,k))
          call subtract_matmul(lower(:,:,k), upper(:,:,k-1), diagonal(:,:,k))
          call divide_by_block(diagonal(:,:,k), upper(:,:,k), rhs(:,i,j,k))
        end do
        do k = n-2, 0, -1
          call subtract_matvec(upper(:,:,k), rhs(:,i,j,k+1), rhs(:,i,j,k))
        end do
      end do
    end do
  end subroutine z_solve

end module bt_sweeps
