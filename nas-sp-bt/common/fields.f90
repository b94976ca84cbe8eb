! The grid, the fields on it and their mapping to processors.
module fields
  use constants
  implicit none

  integer :: n   ! points along each axis, numbered 0 to n-1

  ! The state (density, three momenta, energy), the residual and the forcing.
  real(dp), allocatable :: u(:,:,:,:), rhs(:,:,:,:), forcing(:,:,:,:)

  ! Functions of the state at one point: the inverse density, the velocities,
  ! and the kinetic energy per unit of mass (qs) and of volume (square).
  real(dp), allocatable :: rho_i(:,:,:), us(:,:,:), vs(:,:,:), ws(:,:,:)
  real(dp), allocatable :: qs(:,:,:), square(:,:,:)

  ! The size of the grid is read at run time, so rho_i serves as the template.
!HPF$ DISTRIBUTE rho_i(MULTI,MULTI,MULTI)
!HPF$ ALIGN (i,j,k) WITH rho_i(i,j,k) :: us, vs, ws, qs, square
!HPF$ ALIGN (*,i,j,k) WITH rho_i(i,j,k) :: u, rhs, forcing

contains

  subroutine allocate_fields(points)
    integer, intent(in) :: points

    n = points
    allocate(rho_i(0:n-1,0:n-1,0:n-1))
    allocate(us(0:n-1,0:n-1,0:n-1), vs(0:n-1,0:n-1,0:n-1), ws(0:n-1,0:n-1,0:n-1))
    allocate(qs(0:n-1,0:n-1,0:n-1), square(0:n-1,0:n-1,0:n-1))
    allocate(u(5,0:n-1,0:n-1,0:n-1), rhs(5,0:n-1,0:n-1,0:n-1))
    allocate(forcing(5,0:n-1,0:n-1,0:n-1))
  end subroutine allocate_fields

  ! Add the correction that a time step has left in rhs to the state.
  subroutine add
    integer :: i, j, k, m

    do k = 1, n-2
      do j = 1, n-2
        do i = 1, n-2
          do m = 1, 5
            u(m,i,j,k) = u(m,i,j,k) + rhs(m,i,j,k)
          end do
        end do
      end do
    end do
  end subroutine add

end module fields
